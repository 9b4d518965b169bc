//! Adds the solids and bodies of an imported glTF file to a scene.

use std::sync::Arc;

use super::keys::ImportKeys;
use crate::formats::gltf::Objects;
use crate::invalid::{Checked, Invalid, Within};
use crate::material::{Groups, Material};
use crate::scene::Scene;
use crate::space::{Placement, Pose};

/// Adds `objects` to `scene`. The solids ride on `placement`, and the bodies only start from it.
///
/// Each gets the import's groups, and its surface unless its node has one. The directions of that
/// surface are in the import's frame, since the author of the scene cannot see those of the nodes.
pub(super) fn add_objects(
    scene: &mut Scene,
    keys: &ImportKeys,
    placement: Placement,
    objects: Objects,
) -> Checked {
    let material = keys.surface.material();
    material.check().within("surface")?;
    let material_in = |pose: Pose| material.placed(&pose.inverse());
    let groups = scene.define_groups(&keys.groups)?;
    let parent = Arc::new(placement);

    for mut solid in objects.solids {
        if solid.material == Material::default() && solid.tag.is_empty() {
            solid.material = material_in(solid.placement.at_time(0.0).pose);
            solid.tag.clone_from(&keys.surface.tag);
        }
        solid.groups = groups.union(translate_groups(solid.groups, &objects.group_names, scene)?);
        match solid.placement.parent {
            Some(_) => solid.placement = solid.placement.within(&parent),
            None => solid.placement.parent = Some(parent.clone()),
        }
        scene.solids.push(solid);
    }

    let start_pose = parent.at_time(0.0).pose;
    for mut body in objects.bodies {
        body.material = material_in(body.pose);
        body.tag.clone_from(&keys.surface.tag);
        body.groups = groups;
        if parent.is_still() {
            body.pose = start_pose.then(&body.pose);
            body.velocity = start_pose.rotation * body.velocity;
            body.spin = start_pose.rotation * body.spin;
        } else {
            body = body.child_of(&parent);
        }
        scene.bodies.push(body);
    }
    Ok(())
}

/// Converts groups whose bits stand for the imported file's `names` to those of `scene`.
fn translate_groups(
    groups: Groups,
    names: &[String],
    scene: &mut Scene,
) -> Result<Groups, Invalid> {
    let mut translated = Groups(groups.0 & Groups::CHARACTERS.0);
    for (bit, name) in names.iter().enumerate() {
        if groups.intersects(Groups(1 << bit)) {
            translated = translated.union(scene.define_group(name)?);
        }
    }
    Ok(translated)
}
