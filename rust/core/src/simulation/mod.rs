//! A running world: a store of parts, commands in, events out, and the phases of a tick.

mod bodies;
mod carrying;
mod command;
mod doorways;
mod havens;
mod links;
mod listening;
mod looking;
mod meters;
mod recognising;
mod scheduler;
mod searching;
mod store;
mod thinking;
mod tick;
mod traffic;
mod visible;
mod walking;

pub(crate) use bodies::follow_condition;
pub(crate) use carrying::ride_decks;
pub use command::Command;
pub(crate) use looking::touches;
pub(crate) use scheduler::move_to_end;
pub(crate) use store::Store;
pub(crate) use thinking::take_turn;
pub use tick::Settings;
pub(crate) use tick::Simulation;
