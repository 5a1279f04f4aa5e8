//! A 2D level's lamps, tints and occluders, read as the renderer reads them.

use glam::{Vec2, Vec3, Vec4Swizzles};
use godot::classes::light_2d::BlendMode;
use godot::classes::occluder_polygon_2d::CullMode;
use godot::classes::{
    CanvasModulate, DirectionalLight2D, Light2D, LightOccluder2D, OccluderPolygon2D, PointLight2D,
    TileMapLayer,
};
use godot::prelude::*;
use once_cell::unsync::OnceCell;
use smallvec::SmallVec;
use wary_core::SpaceId;
use wary_core::light::canvas::{Blend, Cull, Glow, Shade, Shine, on_texture};

use super::query::{LightQuery, RenderLayers};
use super::textures::{Textures, rgba};
use crate::backend::listed::Listed;
use crate::backend::tiles::occluders_along;
use crate::util::{alive, from_pixels, from_transform_2d, name_of, plane};

const SPRITES: [&str; 4] = ["Sprite2D", "AnimatedSprite2D", "Polygon2D", "MeshInstance2D"];

#[derive(Default)]
pub struct Canvas {
    suns: Listed<Gd<DirectionalLight2D>>,
    lamps: Listed<Gd<PointLight2D>>,
    tints: Listed<Gd<CanvasModulate>>,
    occluders: Listed<Gd<LightOccluder2D>>,
    textures: Textures,
}

/// What decides which lamps light something.
struct Receiver {
    mask: u32,
    z_index: i32,
    /// The index of its `CanvasLayer`, and that layer's id.
    layer: (i32, Option<InstanceId>),
}

struct Occluder {
    outline: Vec<Vec2>,
    is_closed: bool,
    cull: Cull,
    bounds: Rect2,
}

/// What may stand between a lamp and a point. The nodes are read for the first shadow.
struct Shadows<'a> {
    space: SpaceId,
    nodes: &'a Listed<Gd<LightOccluder2D>>,
    tiles: &'a Listed<Gd<TileMapLayer>>,
    read: OnceCell<Vec<(u32, Occluder)>>,
}

impl Canvas {
    pub fn add(&mut self, space: SpaceId, node: &Gd<Node>) {
        self.suns.add(space, node);
        self.lamps.add(space, node);
        self.tints.add(space, node);
        self.occluders.add(space, node);
    }

    pub fn remove(&mut self, id: InstanceId) {
        self.suns.remove(id);
        self.lamps.remove(id);
        self.tints.remove(id);
        self.occluders.remove(id);
    }

    /// The colour at each of the query's points.
    pub fn shades(&mut self, query: &LightQuery, tiles: &Listed<Gd<TileMapLayer>>) -> Vec<Shade> {
        let (space, receiver) = (query.space, Receiver::of(query.layers));
        let mut points: SmallVec<[_; 3]> =
            query.points.iter().map(|it| plane().to_pixels(*it)).collect();
        points.dedup();
        let tint = self
            .tints
            .on(space)
            .find(|it| it.is_visible_in_tree() && layer_of(it).1 == receiver.layer.1);
        let ambient = tint.map_or(Vec3::ONE, |it| rgba(it.get_color()).xyz());
        let mut shades: Vec<_> = points.iter().map(|_| Shade::new(ambient)).collect();
        let shadows = Shadows { space, nodes: &self.occluders, tiles, read: OnceCell::new() };

        for sun in self.suns.on(space).filter(|it| receiver.is_in_layers_of(it)) {
            let glow = Glow::of_sun(rgba(sun.get_color()), sun.get_energy(), blend_of(sun));
            let back = from_pixels(sun.get_global_transform().b).normalize_or_zero()
                * -sun.get_max_distance();
            for (shade, &to) in shades.iter_mut().zip(&points) {
                let shine = Shine { from: to + back, to, swaps_sides: true };
                shade.add(shadows.dim(glow, sun, &shine, None), || name_of(sun));
            }
        }
        for lamp in self.lamps.on(space) {
            let Some(texture) = lamp.get_texture() else { continue };
            let (placed, offset) = (lamp.get_global_transform(), lamp.get_texture_offset());
            let size = texture.get_size() * lamp.get_texture_scale();
            for (shade, &to) in shades.iter_mut().zip(&points) {
                let at = on_texture(
                    from_transform_2d(placed),
                    from_pixels(offset),
                    from_pixels(size),
                    to,
                );
                let Some(at) = at.filter(|_| receiver.is_lit_by(lamp)) else { continue };
                let texel = self.textures.sample(&texture, at, lamp);
                let mut glow =
                    Glow::of_lamp(rgba(lamp.get_color()), lamp.get_energy(), texel, blend_of(lamp));
                if lamp.get_item_shadow_cull_mask() as u32 & receiver.mask != 0 {
                    let shine = Shine {
                        from: from_pixels(placed.origin),
                        to,
                        swaps_sides: placed.determinant() < 0.0,
                    };
                    glow = shadows.dim(
                        glow,
                        lamp,
                        &shine,
                        Some(placed * Rect2::new(offset - size / 2.0, size)),
                    );
                }
                shade.add(glow, || name_of(lamp));
            }
        }
        shades
    }
}

impl Shadows<'_> {
    /// Only the occluders that touch a lamp's `reach` count.
    fn dim(&self, glow: Glow, lamp: &Light2D, shine: &Shine, reach: Option<Rect2>) -> Glow {
        if !lamp.is_shadow_enabled() || glow.is_clear() {
            return glow;
        }
        let mask = lamp.get_item_shadow_cull_mask() as u32;
        let stops = |it: &Occluder| {
            reach.is_none_or(|reach| reach.intersects(it.bounds))
                && shine.is_stopped_by(&it.outline, it.is_closed, it.cull)
        };
        let nodes = self.read.get_or_init(|| {
            let read = |node: &Gd<LightOccluder2D>| {
                let outline = node.get_occluder_polygon().filter(|_| node.is_visible_in_tree())?;
                Some((
                    node.get_occluder_light_mask() as u32,
                    Occluder::of(&outline, node.get_global_transform())?,
                ))
            };
            self.nodes.on(self.space).filter_map(read).collect()
        });
        let painted =
            self.tiles.on(self.space).flat_map(|layer| occluders_along(layer, shine, mask));
        let is_shaded = nodes.iter().any(|(layers, it)| layers & mask != 0 && stops(it))
            || painted
                .filter_map(|(outline, placed)| Occluder::of(&outline, placed))
                .any(|it| stops(&it));
        if is_shaded { glow.in_shadow(rgba(lamp.get_shadow_color())) } else { glow }
    }
}

impl Occluder {
    fn of(polygon: &OccluderPolygon2D, placed: Transform2D) -> Option<Self> {
        let corners: Vec<_> =
            polygon.get_polygon().as_slice().iter().map(|it| placed * *it).collect();
        let cull = match polygon.get_cull_mode() {
            CullMode::CLOCKWISE => Cull::Clockwise,
            CullMode::COUNTER_CLOCKWISE => Cull::CounterClockwise,
            _ => Cull::Neither,
        };
        let bounds =
            corners.iter().map(|it| Rect2::new(*it, Vector2::ZERO)).reduce(Rect2::merge)?;
        Some(Self {
            outline: corners.into_iter().map(from_pixels).collect(),
            is_closed: polygon.is_closed(),
            cull,
            bounds,
        })
    }
}

impl Receiver {
    /// A body is lit as its first sprite is.
    fn of(layers: RenderLayers) -> Self {
        let RenderLayers::Of(Some(body)) = layers else { return Self::USUAL };
        let Some(body) = alive::<Node2D>(body).filter(|it| it.is_inside_tree()) else {
            return Self::USUAL;
        };
        let item = first_sprite(&body.clone().upcast()).unwrap_or(body);
        let below =
            |it: &Gd<Node2D>| it.get_parent().filter(|_| it.is_z_relative())?.try_cast().ok();
        let z_index =
            std::iter::successors(Some(item.clone()), below).map(|it| it.get_z_index()).sum();
        Self { mask: item.get_light_mask() as u32, z_index, layer: layer_of(&item) }
    }

    const USUAL: Self = Self { mask: 1, z_index: 0, layer: (0, None) };

    fn is_in_layers_of(&self, lamp: &Light2D) -> bool {
        lamp.is_enabled()
            && !lamp.is_editor_only()
            && lamp.is_visible_in_tree()
            && (lamp.get_layer_range_min()..=lamp.get_layer_range_max()).contains(&self.layer.0)
    }

    fn is_lit_by(&self, lamp: &PointLight2D) -> bool {
        self.is_in_layers_of(lamp)
            && lamp.get_item_cull_mask() as u32 & self.mask != 0
            && (lamp.get_z_range_min()..=lamp.get_z_range_max()).contains(&self.z_index)
    }
}

fn first_sprite(node: &Gd<Node>) -> Option<Gd<Node2D>> {
    let own = node.clone().try_cast::<Node2D>().ok();
    let own = own.filter(|it| it.is_visible() && SPRITES.iter().any(|class| it.is_class(*class)));
    own.or_else(|| node.get_children().iter_shared().find_map(|it| first_sprite(&it)))
}

fn layer_of(item: &Node2D) -> (i32, Option<InstanceId>) {
    item.get_canvas_layer_node().map_or((0, None), |it| (it.get_layer(), Some(it.instance_id())))
}

fn blend_of(lamp: &Light2D) -> Blend {
    match lamp.get_blend_mode() {
        BlendMode::SUB => Blend::Subtract,
        BlendMode::MIX => Blend::Mix,
        _ => Blend::Add,
    }
}
