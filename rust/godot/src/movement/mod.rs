//! Moving a guard as its brain wishes.
