mod audit;
mod barks;
mod class;
mod node;
mod poses;
mod speaker;
mod staging;
mod state;
