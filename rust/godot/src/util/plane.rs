//! The project's 2D scale and view, which any thread may read.

use std::sync::{PoisonError, RwLock};

use wary_core::View;
use wary_core::plane::Plane;

static PLANE: RwLock<Plane> = RwLock::new(Plane::USUAL);

pub fn plane() -> Plane {
    *PLANE.read().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn set_plane(plane: Plane) {
    *PLANE.write().unwrap_or_else(PoisonError::into_inner) = plane;
}

pub fn view_of(is_2d: bool) -> View {
    if is_2d { plane().view() } else { View::In3D }
}
