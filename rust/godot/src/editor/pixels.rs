//! Shows pixels beside the metres of a 2D node in the inspector.

use godot::classes::{Control, EditorInspector, EditorSpinSlider, IControl};
use godot::prelude::*;

use crate::util::{ancestors, below, is, plane};

/// It takes no room. A hint cannot follow a value that is being dragged, so it rewrites the sliders' suffixes.
#[derive(GodotClass)]
#[class(tool, internal, init, base = Control)]
pub struct StealthPixels {
    base: Base<Control>,
}

#[godot_api]
impl IControl for StealthPixels {
    fn process(&mut self, _delta: f64) {
        // A folded group has no sliders until it is opened.
        let inspector = ancestors(&self.base()).find(is::<EditorInspector>);
        let sliders = inspector.iter().flat_map(|it| below(it, "EditorSpinSlider"));
        for mut slider in sliders.filter_map(|it| it.try_cast::<EditorSpinSlider>().ok()) {
            let (old, pixels) = (
                slider.get_suffix().to_string(),
                slider.get_value() * f64::from(plane().pixels_per_meter),
            );
            let new = match old.split_whitespace().next() {
                Some("m") => format!(" m ({pixels:.0} px)"),
                Some("m/s") => format!(" m/s ({pixels:.0} px/s)"),
                _ => continue,
            };
            if new != old {
                slider.set_suffix(&new);
            }
        }
    }
}
