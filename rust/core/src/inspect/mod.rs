//! Questions that a game or a designer asks of a world. None changes it or casts a ray.

pub(crate) mod facts;
pub(crate) mod report;
pub(crate) mod sight;
