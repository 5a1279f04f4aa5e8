//! One tick's movement, done in the way that suits the body.

mod body;
mod character;
mod making;
mod placing;
mod rigid;
mod turning;

pub(super) use body::{Attempt, Body, Driven};
pub use making::Move;
