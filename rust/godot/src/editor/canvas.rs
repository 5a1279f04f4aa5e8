//! Shows the 2D nodes' drawings over the 2D editor, whose handles can be dragged.

use glam::Vec3;
use godot::classes::{
    Control, EditorInterface, EditorPlugin, IEditorPlugin, InputEvent, InputEventMouseButton,
    InputEventMouseMotion,
};
use godot::global::MouseButton;
use godot::prelude::*;
use wary_core::drawing::{Drawing, Handle};

use super::common::scaled;
use super::handles;
use super::subjects::{SharedReader, is_in_focus, shared_reader};
use crate::debugging::canvas::{paint_shapes, write_labels};
use crate::util::{NodeKind, Spatial, alive, either, from_vector, is_2d, plane, to_native};

/// A handle's radius, and how near to it a click must be.
const HANDLE: f32 = 5.0;
const GRAB: f32 = 9.0;

#[derive(GodotClass)]
#[class(tool, internal, init, base = EditorPlugin)]
pub struct StealthCanvasPlugin {
    base: Base<EditorPlugin>,
    #[init(val = shared_reader())]
    reader: SharedReader,
    /// Those that were last drawn, each with the node that has its property.
    handles: Vec<(Handle, InstanceId)>,
    /// The one that is being dragged, and the value that it had.
    dragged: Option<(Handle, InstanceId, Variant)>,
    texts: PackedStringArray,
}

#[godot_api]
impl IEditorPlugin for StealthCanvasPlugin {
    fn enter_tree(&mut self) {
        self.base_mut().set_force_draw_over_forwarding_enabled();
    }

    fn handles(&self, object: Gd<Object>) -> bool {
        object.try_cast::<Node>().is_ok_and(|it| is_2d(&it))
    }

    fn forward_canvas_force_draw_over_viewport(&mut self, canvas: Option<Gd<Control>>) {
        let (Some(mut canvas), Some(to_screen)) = (canvas, to_screen()) else { return };
        let on_screen = |point| to_screen * to_native::<Vector2>(plane().stand_up(point));
        let drawings = self.drawings(&canvas);
        self.handles.clear();
        for (node, drawing) in &drawings {
            paint_shapes(&mut canvas, drawing, on_screen);
            let holder = |it: &Handle| {
                Some((*it, handles::holder_of(node.clone(), it.setting)?.instance_id()))
            };
            self.handles.extend(drawing.handles.iter().filter_map(holder));
        }
        let labels = || drawings.iter().flat_map(|(_, it)| &it.labels);
        self.texts = labels().map(|it| GString::from(&it.text)).collect();
        if let Some(font) = canvas.get_theme_default_font() {
            let screen = Rect2::new(Vector2::ZERO, canvas.get_size());
            write_labels(
                &mut canvas,
                screen,
                (&font, scaled(13.0) as i32),
                labels().map(|it| (on_screen(it.at), it)),
            );
        }
        for (handle, _) in &self.handles {
            for (radius, colour) in
                [(HANDLE + 1.0, Color::BLACK), (HANDLE, Color::WHITE), (HANDLE - 1.5, Color::CORAL)]
            {
                canvas
                    .draw_circle_ex(on_screen(handle.at), scaled(radius), colour)
                    .antialiased(true)
                    .done();
            }
        }
    }

    fn forward_canvas_gui_input(&mut self, event: Option<Gd<InputEvent>>) -> bool {
        let Some(event) = event else { return false };
        let is_taken = match_class! { event,
            click @ InputEventMouseButton => match (click.get_button_index(), click.is_pressed()) {
                (MouseButton::LEFT, true) => self.grab(click.get_position()),
                (MouseButton::LEFT, false) => self.let_go(false),
                (MouseButton::RIGHT, true) => self.let_go(true),
                _ => None,
            },
            motion @ InputEventMouseMotion => self.drag_to(motion.get_position()),
            _ => None,
        };
        is_taken.inspect(|()| _ = self.base().update_overlays()).is_some()
    }
}

#[godot_api]
impl StealthCanvasPlugin {
    /// Where the handles that change `property` are in the level, in pixels.
    #[func]
    fn get_handle_positions(&self, property: String) -> PackedVector2Array {
        let handles = self.handles.iter().filter(|(it, _)| it.setting.property() == property);
        handles.map(|(it, _)| to_native::<Vector2>(plane().stand_up(it.at))).collect()
    }

    /// The labels that it last drew, on the screen or off it.
    #[func]
    fn get_texts(&self) -> PackedStringArray {
        self.texts.clone()
    }
}

impl StealthCanvasPlugin {
    /// They are read afresh, so that they keep up with a node that is being dragged.
    fn drawings(&self, canvas: &Gd<Control>) -> Vec<(Gd<Node>, Drawing)> {
        let mut reader = self.reader.borrow_mut();
        reader.canvas = Some(canvas.instance_id());
        reader.flat.retain(|id, _| id.lookup_validity());
        let nodes: Vec<_> = reader.flat.keys().filter_map(|id| Spatial::alive(*id)).collect();
        let shown = nodes
            .iter()
            .filter(|it| it.is_inside_tree() && either!(it, it => it.is_visible_in_tree()));
        shown
            .filter_map(|it| {
                Some((it.node(), reader.read(it)?.draw_in_2d(is_in_focus(&it.node()))))
            })
            .collect()
    }

    fn grab(&mut self, pointer: Vector2) -> Option<()> {
        let to_screen = to_screen()?;
        let gap = |it: &Handle| {
            pointer.distance_to(to_screen * to_native::<Vector2>(plane().stand_up(it.at)))
        };
        let (handle, holder) =
            *self.handles.iter().min_by(|a, b| gap(&a.0).total_cmp(&gap(&b.0)))?;
        let value = alive::<Node>(holder)
            .filter(|_| gap(&handle) <= scaled(GRAB))?
            .get(handle.setting.property());
        self.dragged = Some((handle, holder, value));
        Some(())
    }

    fn drag_to(&mut self, pointer: Vector2) -> Option<()> {
        let (handle, holder, _) = self.dragged.as_ref()?;
        let point = plane().lay_flat(from_vector(to_screen()?.affine_inverse() * pointer));
        let number = handle.value_under(point + Vec3::Y, Vec3::NEG_Y)?;
        handles::drag(&mut *alive::<Node>(*holder)?, handle.setting, number);
        Some(())
    }

    fn let_go(&mut self, cancel: bool) -> Option<()> {
        let (handle, holder, restore) = self.dragged.take()?;
        // Committing calls back into the editor, which may ask this plugin what it handles.
        let _released = self.base_mut();
        handles::commit(&mut alive(holder)?, handle.setting, &restore, cancel);
        Some(())
    }
}

pub(super) fn to_screen() -> Option<Transform2D> {
    Some(EditorInterface::singleton().get_editor_viewport_2d()?.get_global_canvas_transform())
}
