//! What the player sees and hears of a guard's state.
