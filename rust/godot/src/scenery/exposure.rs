use std::cell::Cell;

#[twin]
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use wary_core::light::{LightScale, canvas};
use wary_core::tuning::widen;
use wary_twin::twin;

use crate::registry::inbox;
use crate::util::settings::LUMINANCE;
use crate::util::{Twins, checked_number, describe, hint_for, warnings};

pub type AnyExposure = Twins<StealthExposure, StealthExposure2D>;

#[twin]
const BACKWARDS_3D: &str = "Dark Luminance is not less than Bright Luminance, so it has no effect. Swap them<<, or press Calibrate|>>.";

fn usual_3d() -> LightScale {
    LightScale::default()
}

fn usual_2d() -> LightScale {
    canvas::USUAL_SCALE
}

/// What counts as dark and as bright in this level, in place of the project's settings.
///
/// Add one where sun and shade both read 1, or where lamplight reads next to 0<<, and press Calibrate|>>.
#[twin]
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct StealthExposure {
    base: Base<Node3D>,
    /// The luminance that counts as light level 0. A [StealthLightProbe] shows the luminance at any place.
    #[export]
    #[var(set, hint = RANGE, hint_string = hint_for(LUMINANCE).as_str())]
    #[init(val = widen(usual_3d().dark))]
    dark_luminance: f64,
    /// The luminance that counts as light level 1.
    #[export]
    #[var(set, hint = RANGE, hint_string = hint_for(LUMINANCE).as_str())]
    #[init(val = widen(usual_3d().bright))]
    bright_luminance: f64,
    #[only_3d]
    /// Works both out from the level.
    #[export_tool_button(fn = Self::calibrate, name = "Calibrate")]
    calibrate_button: PhantomVar<Callable>,
    #[only_3d]
    pub wants_calibration: bool,
    has_complained: Cell<bool>,
}

#[twin]
#[godot_api]
impl INode3D for StealthExposure {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            inbox::open(&self.base());
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[twin]
#[godot_api]
impl StealthExposure {
    #[only_3d]
    /// In the next physics tick, sets both luminances from the shade and the light on the floor that can be walked to from
    /// the guards and targets, up to 30 m beyond them. That can take a few tenths of a second, so prefer the editor's button.
    #[func]
    fn calibrate(&mut self) {
        self.wants_calibration = true;
    }

    /// What is wrong with how it is set up, as the editor shows it.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        warnings(&self.base(), || [(self.scale().is_none(), BACKWARDS_3D)])
    }

    #[func]
    fn set_dark_luminance(&mut self, luminance: f64) {
        self.dark_luminance = checked_number(&self.base(), "dark_luminance", LUMINANCE, luminance)
            .unwrap_or(self.dark_luminance);
    }

    #[func]
    fn set_bright_luminance(&mut self, luminance: f64) {
        self.bright_luminance =
            checked_number(&self.base(), "bright_luminance", LUMINANCE, luminance)
                .unwrap_or(self.bright_luminance);
    }
}

#[twin]
impl StealthExposure {
    /// `None` while the two are out of order. They are set one at a time, so neither setter can refuse that.
    pub fn scale(&self) -> Option<LightScale> {
        let (dark, bright) = (self.dark_luminance as f32, self.bright_luminance as f32);
        (dark < bright).then_some(LightScale { dark, bright })
    }

    /// As [`Self::scale`], with one warning if there is none.
    pub fn scale_in_use(&self) -> Option<LightScale> {
        let scale = self.scale();
        if scale.is_none() && !self.has_complained.replace(true) {
            godot_warn!("{}: {}", describe(&self.base()), BACKWARDS_3D);
        }
        scale
    }

    #[only_3d]
    pub fn set_scale(&mut self, scale: LightScale) {
        self.set_dark_luminance(widen(scale.dark));
        self.set_bright_luminance(widen(scale.bright));
    }
}
