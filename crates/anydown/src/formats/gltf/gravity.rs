//! Turns the gravity volumes of `OMI_physics_gravity` into sources and areas.
//!
//! 1. Sort the volumes from the highest priority down, which is the order in which they add up.
//! 2. Make each volume a source in a tier of its own, bounded by its trigger. `replace` becomes an override
//!    at any angle.
//! 3. For a volume with `stop`, add an area that does not yield, in which only the sources so far act.
//! 4. Add the world's gravity as the last tier.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use glam::Vec3;

use super::asset::Asset;
use super::collider::{ColliderBuilder, union_at};
use super::item::Item;
use super::physics::{Attractor, GravityVolume, Physics};
use crate::field::{Area, Bounds, Field, Layer, Merge, Source};
use crate::formats::Problem;
use crate::scene::Scene;
use crate::shape::{Part, Path, PathStyle, Shape};
use crate::space::Pose;

/// The world's gravity in m/s², if the file gives none.
const STANDARD_GRAVITY: f32 = 9.80665;
/// This merge rule replaces the gravity of the lower tiers, whatever its direction. The angles are in degrees.
const OVERRIDE_AT_ANY_ANGLE: Merge = Merge::Override {
    within: 180.0,
    feather: 0.0,
};

/// Adds a source to `scene` for each gravity volume of the file, and one for the world's gravity.
pub(super) fn add_sources(
    asset: &Asset,
    physics: &Physics,
    scene: &mut Scene,
) -> Result<(), Problem> {
    let mut volumes = Vec::from_iter(physics.gravity_volumes());
    volumes.sort_by_key(|(_, volume)| Reverse(volume.priority));
    let mut builder = VolumeBuilder {
        asset,
        physics,
        colliders: ColliderBuilder::new(asset),
    };
    for (node, volume) in volumes {
        builder.add_volume(node, volume, scene)?;
    }
    add_world_gravity(physics, scene);
    Ok(())
}

fn add_world_gravity(physics: &Physics, scene: &mut Scene) {
    let world = physics.world_gravity.unwrap_or_default();
    let strength = world.gravity.unwrap_or(STANDARD_GRAVITY);
    if strength == 0.0 {
        return;
    }
    let name = unique_name(scene, "world gravity".to_owned(), physics.nodes.len());
    let source = Source::new(name, Shape::Plane)
        .strength(strength)
        .direction(world.direction.unwrap_or(Vec3::NEG_Y))
        .tier(scene.sources.len() as i32, Merge::Add);
    scene.sources.push(source);
}

/// Returns `name`, with `suffix` added if a source of the scene already has that name.
fn unique_name(scene: &Scene, name: String, suffix: usize) -> String {
    if scene.sources.iter().any(|other| other.name == name) {
        format!("{name} ({suffix})")
    } else {
        name
    }
}

struct VolumeBuilder<'a, 'files> {
    asset: &'a Asset<'files>,
    physics: &'a Physics,
    colliders: ColliderBuilder<'a, 'files>,
}

impl VolumeBuilder<'_, '_> {
    /// Adds the `volume` on `node` as the scene's next tier. A volume that has no effect adds nothing.
    fn add_volume(
        &mut self,
        node: usize,
        volume: &GravityVolume,
        scene: &mut Scene,
    ) -> Result<(), Problem> {
        let asset = self.asset;
        let invalid_node = |invalid| asset.invalid_node(node, &invalid);
        let name = unique_name(scene, asset.node_name(node), node);
        let Some(source) = self.unbounded_source(&name, node, volume)? else {
            return Ok(());
        };
        if self.physics.dynamic_owner(node).is_some() {
            let cause =
                "has gravity that a dynamic body carries, and gravity cannot follow a loose body";
            let fix = "make the body static or kinematic";
            return Err(asset.problem_with_fix(Item::Node(node), cause, fix));
        }
        let parts = self.trigger_parts(node)?;
        if parts.is_empty() {
            return Ok(());
        }
        let pose = asset.decomposed_transform(node).pose;
        let trigger = union_at(&pose, parts).map_err(invalid_node)?;
        let placement = self.physics.placement(asset, node, pose);
        let tier = scene.sources.len() as i32;
        let merge = if volume.replaces {
            OVERRIDE_AT_ANY_ANGLE
        } else {
            Merge::Add
        };
        let mut source = source
            .placed(placement.clone())
            .tier(tier, merge)
            .bounds(Bounds::new(trigger.clone(), Pose::IDENTITY, 0.0));
        source.always_present = true;
        // The source is validated on its own, so that an error can name its node.
        Field::default().add(source.clone()).map_err(invalid_node)?;
        scene.sources.push(source);

        if volume.stops {
            let active_sources = scene.sources.iter().map(|source| &source.name);
            let mut area = Area::new(name, trigger, active_sources)
                .placed(placement)
                .priority(-tier);
            area.yields = false;
            scene.areas.push(area);
        }
        Ok(())
    }

    /// Builds the volume's source in its node's space, with no bounds. Returns `None` if it has no effect.
    fn unbounded_source(
        &mut self,
        name: &str,
        node: usize,
        volume: &GravityVolume,
    ) -> Result<Option<Source>, Problem> {
        let transform = self.asset.decomposed_transform(node);
        let scale = transform.scale();
        if scale == Vec3::ZERO {
            return Ok(None);
        }
        // A disc or a circle stays round under a non-uniform scale.
        let radius_scale = scale.x.max(scale.z);
        let shape = match volume.attractor {
            Attractor::Nothing => return Ok(None),
            Attractor::Direction(direction) => {
                let source = Source::new(name, Shape::Plane).strength(volume.strength);
                return Ok(Some(source.direction(transform.stretch * direction)));
            }
            Attractor::Point => Shape::sphere(0.0),
            Attractor::Disc { radius } => Shape::Cylinder {
                radius: radius * radius_scale,
                height: 0.0,
                rounding: 0.0,
            },
            Attractor::Circle { radius } => Shape::torus(radius * radius_scale, 0.0),
            Attractor::Line(ref points) => {
                let points = points.iter().map(|&point| transform.stretch * point);
                let path = Path::new(points, 0.0, PathStyle::default())
                    .map_err(|invalid| self.asset.invalid_node(node, &invalid))?;
                path.into()
            }
            Attractor::Shape(geometry) => match self.colliders.build(geometry, node)? {
                Some(part) => part.shape,
                None => return Ok(None),
            },
        };
        let source = Source::new(name, shape).strength(volume.strength);
        Ok(Some(with_falloff(source, volume.unit_distance)))
    }

    /// Builds the shapes of the trigger on `node`, at their world poses. Those scaled to zero are left out.
    fn trigger_parts(&mut self, node: usize) -> Result<Vec<Part>, Problem> {
        let mut has_geometry = false;
        let mut parts = Vec::new();
        for member in self.trigger_members(node)? {
            if let Some(geometry) = self.physics.nodes[member].trigger_geometry() {
                has_geometry = true;
                parts.extend(self.colliders.build(geometry, member)?);
            }
        }
        if !has_geometry {
            let cause = "has gravity but no trigger shape";
            let fix = "give it an OMI_physics_body trigger";
            return Err(self.asset.problem_with_fix(Item::Node(node), cause, fix));
        }
        Ok(parts)
    }

    /// Returns the nodes that make up the trigger on `node`, following compound triggers to any depth.
    fn trigger_members(&self, node: usize) -> Result<BTreeSet<usize>, Problem> {
        let nodes = &self.physics.nodes;
        let mut members = BTreeSet::new();
        let mut stack = vec![node];
        while let Some(member) = stack.pop() {
            let Some(trigger) = &self.asset.get(nodes, Item::Node(member))?.trigger else {
                continue;
            };
            if !members.insert(member) {
                continue;
            }
            stack.extend(&trigger.members);
            // Older files list no members, and mean each child that is a shape with no gravity of its own.
            if trigger.members.is_empty() && trigger.geometry.is_none() {
                for &child in &self.asset.root.nodes[member].children {
                    if nodes[child].gravity.is_none() && nodes[child].trigger_geometry().is_some() {
                        stack.push(child);
                    }
                }
            }
        }
        Ok(members)
    }
}

/// Gives `source` the falloff that OMI's `unitDistance` selects. There is never a pull inside the shape.
///
/// At zero, the pull is constant. Otherwise it follows the inverse square law, and equals the source's
/// strength at `unit_distance` metres from the shape.
fn with_falloff(mut source: Source, unit_distance: f32) -> Source {
    if unit_distance <= 0.0 {
        return source.below([Layer::constant().factor(0.0)]);
    }
    // Heights count from the unit distance, so the layer below reaches down to the shape's surface.
    source.offset = unit_distance;
    source.core_radius = Some(unit_distance);
    source
        .above([Layer::inverse_square()])
        .below([Layer::inverse_square().until(unit_distance)])
}
