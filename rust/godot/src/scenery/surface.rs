use godot::prelude::*;
use wary_core::tuning::{Limits, Scale};
use wary_twin::twin;

use crate::util::{Twins, ancestors, below, checked_number, hint_for, warnings};

pub type AnySurface = Twins<StealthSurface, StealthSurface2D>;

const STEP_SCALE: Limits = Limits::Number(Scale::factor(3.0));
const MUFFLING: Limits = Limits::Number(Scale { min: -1.0, ..Scale::SHARE });
/// The classes that rays can hit.
const SOLIDS_3D: [&str; 3] = ["PhysicsBody3D", "CSGShape3D", "GridMap"];
/// From above, a floor is an area or a layer of tiles.
const SOLIDS_2D: [&str; 2] = ["CollisionObject2D", "TileMapLayer"];

/// What a floor or a wall is made of: carpet or metal underfoot, a thin door or a vault's wall.
///
/// Put it below <<a body, a CSG shape or a `GridMap`|a body, a [TileMapLayer] or, for a floor seen from above, an [Area2D]>>. Below a node that holds several, it applies to all that have none of their own.
#[twin]
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct StealthSurface {
    base: Base<Node3D>,
    /// Multiplies the radius of footsteps on it: about 0.4 for carpet, and 2 for metal.
    #[export]
    #[var(set, hint = RANGE, hint_string = hint_for(STEP_SCALE).as_str())]
    #[init(val = 1.0)]
    step_scale: f64,
    /// The share of a noise's radius that passes through it: about 0.9 for a thin door, and 0.1 for a vault. Negative uses the listener's `wall_muffling`.
    #[export]
    #[var(set, hint = RANGE, hint_string = hint_for(MUFFLING).as_str())]
    #[init(val = -1.0)]
    muffling: f64,
}

#[twin]
#[godot_api]
impl INode3D for StealthSurface {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[twin]
#[godot_api]
impl StealthSurface {
    /// What is wrong with how it is set up, as the editor shows it.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        warnings(&self.base(), || {
            let holder = self.holder();
            #[only_3d]
            let parent = self.base().get_parent();
            let is = |node: &Option<Gd<Node>>, class: &str| {
                node.as_ref().is_some_and(|it| it.is_class(class))
            };
            [
                (
                    holder.is_none(),
                    "It has no collider to apply to. Make it a child of a floor's or a wall's body.",
                ),
                (
                    is(&holder, "CharacterBody3D"),
                    "It does nothing for a character. For soft shoes, set the StealthTarget's Noise Scale.",
                ),
                #[only_3d]
                (
                    holder != parent && is(&parent, "CSGShape3D"),
                    "Combined CSG shapes share one collider, so it applies to them all. Move this shape out, or move the surface to the top one.",
                ),
            ]
        })
    }

    #[func]
    fn set_step_scale(&mut self, factor: f64) {
        self.step_scale = checked_number(&self.base(), "step_scale", STEP_SCALE, factor)
            .unwrap_or(self.step_scale);
    }

    #[func]
    fn set_muffling(&mut self, share: f64) {
        self.muffling =
            checked_number(&self.base(), "muffling", MUFFLING, share).unwrap_or(self.muffling);
    }
}

#[twin]
impl StealthSurface {
    pub fn underfoot(&self) -> f32 {
        self.step_scale as f32
    }

    pub fn share_passed(&self) -> Option<f32> {
        (self.muffling >= 0.0).then_some(self.muffling as f32)
    }

    /// The node to whose colliders it applies: its parent, or else the body of which that is a part.
    pub fn holder(&self) -> Option<Gd<Node>> {
        let is_solid = |node: &Gd<Node>| {
            // Of a tree of CSG shapes, only the top has a collider.
            let is_operand = node.is_class("CSGShape3D")
                && node.get_parent().is_some_and(|it| it.is_class("CSGShape3D"));
            !is_operand && SOLIDS_3D.iter().any(|class| node.is_class(*class))
        };
        let holds_solids =
            |node: &Gd<Node>| SOLIDS_3D.iter().any(|class| below(node, class).iter().any(is_solid));
        let parent = self.base().get_parent().filter(|it| is_solid(it) || holds_solids(it));
        parent.or_else(|| ancestors(&self.base()).find(is_solid))
    }
}
