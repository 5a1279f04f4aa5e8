//! Shows pixels beside the metres of a 2D node in the inspector.

use godot::classes::{Control, EditorInspector, EditorSpinSlider, IControl};
use godot::prelude::*;

use crate::util::{ancestors, below, is, plane};

/// It takes no room. A hint cannot follow a value that is being dragged, so it rewrites the sliders' suffixes.
#[derive(GodotClass)]
#[class(tool, internal, init, base = Control)]
pub struct StealthPixels {
    base: Base<Control>,
    /// Each goes with what follows the `m` in its unit. They are found once the inspector has been built.
    sliders: Option<Vec<(Gd<EditorSpinSlider>, &'static str)>>,
}

#[godot_api]
impl IControl for StealthPixels {
    fn process(&mut self, _delta: f64) {
        let inspector = ancestors(&self.base()).find(is::<EditorInspector>);
        let sliders = self.sliders.get_or_insert_with(|| {
            let all = inspector.iter().flat_map(|it| below(it, "EditorSpinSlider"));
            let with_unit = |it: Gd<EditorSpinSlider>| {
                let per = ["", "/s"]
                    .into_iter()
                    .find(|per| it.get_suffix() == format!("m{per}").as_str())?;
                Some((it, per))
            };
            all.filter_map(|it| with_unit(it.try_cast().ok()?)).collect()
        });
        for (slider, per) in sliders.iter_mut().filter(|it| it.0.is_instance_valid()) {
            let suffix = format!(
                "m{per} ({:.0} px{per})",
                slider.get_value() * f64::from(plane().pixels_per_meter)
            );
            if slider.get_suffix() != suffix.as_str() {
                slider.set_suffix(&suffix);
            }
        }
    }
}
