//! The probes of each `LightmapGI`, read once from its file.

use std::sync::Arc;

use glam::Affine3A;
use godot::classes::file_access::ModeFlags;
use godot::classes::{FileAccess, LightmapGi, LightmapGiData};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wary_core::light::{BakeError, BakedProbes, LARGEST_BAKE};

use crate::util::{describe, into_space_of};

/// For each node, the resource that was read and what it held.
#[derive(Default)]
pub struct Bakes(FxHashMap<InstanceId, (InstanceId, Option<Arc<BakedProbes>>)>);

impl Bakes {
    pub fn forget(&mut self, lightmap: InstanceId) {
        self.0.remove(&lightmap);
    }

    /// The way into the bake's own space, and its probes.
    pub fn of(&mut self, lightmap: &Gd<LightmapGi>) -> Option<(Affine3A, Arc<BakedProbes>)> {
        let data = lightmap.is_visible_in_tree().then(|| lightmap.get_light_data())??;
        if self.0.get(&lightmap.instance_id()).is_none_or(|(read, _)| *read != data.instance_id()) {
            let probes = read(&data).map_err(|problem| {
                godot_warn!(
                    "{}: Wary cannot use the light probes in '{}' because {problem}, and uses the ambient light \
                     instead. Bake the lightmaps again, with probes, into a .lmbake file.",
                    describe(lightmap),
                    data.get_path()
                );
            });
            self.0.insert(lightmap.instance_id(), (data.instance_id(), probes.ok().map(Arc::new)));
        }
        let probes = self.0.get(&lightmap.instance_id())?.1.clone()?;
        Some((into_space_of(lightmap.get_global_transform())?, probes))
    }
}

/// From the file even where the engine has kept the probes, so that a server and a screen agree.
fn read(data: &Gd<LightmapGiData>) -> Result<BakedProbes, BakeError> {
    let path = data.get_path();
    let mut file =
        FileAccess::file_exists(&path).then(|| FileAccess::open(&path, ModeFlags::READ)).flatten();
    let file = file.as_mut().ok_or(BakeError::NotABake)?;
    let length = file.get_length();
    if length > LARGEST_BAKE as u64 {
        return Err(BakeError::TooLarge);
    }
    BakedProbes::from_file(file.get_buffer(length as i64).as_slice())
}
