//! Turns the volumes of `OMI_physics_gravity` into sources and areas.
//!
//! Gravity volumes add up from the highest priority down, so each is a tier of its own, bounded by
//! its trigger, and the world's gravity is a last tier. `replace` overrides at any angle. `stop` is
//! an area that does not yield, in which only the volumes up to that one act.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use glam::Vec3;

use super::asset::Asset;
use super::collider::{ShapeBuilder, union_at};
use super::hierarchy::Frame;
use super::physics::{Attractor, Physics, Volume};
use crate::field::{Area, Bounds, Field, Layer, Merge, Source};
use crate::formats::Problem;
use crate::scene::Scene;
use crate::shape::{Part, Path, PathStyle, Shape};
use crate::space::Pose;

/// The world's gravity in m/s², if the file gives none.
const STANDARD_GRAVITY: f32 = 9.80665;

pub(super) fn add_sources(
    asset: &Asset,
    physics: &Physics,
    scene: &mut Scene,
) -> Result<(), Problem> {
    let volumes = physics
        .nodes
        .iter()
        .enumerate()
        .filter_map(|(node, keys)| Some((node, keys.gravity.as_ref()?)));
    let mut volumes = Vec::from_iter(volumes);
    volumes.sort_by_key(|(_, volume)| Reverse(volume.priority));
    let mut shapes = ShapeBuilder::new(asset);
    for (node, volume) in volumes {
        let frame = Frame::of(asset.hierarchy.world(node));
        let name = unique_name(scene, asset.node_name(node), node);
        let Some(source) = source(asset, &name, node, volume, &mut shapes)? else {
            continue;
        };
        if physics.dynamic_owner(node).is_some() {
            let cause =
                "has gravity that a dynamic body carries, and gravity cannot follow a loose body";
            return Err(asset.problem_with_fix(
                ("nodes", node),
                cause,
                "make the body static or kinematic",
            ));
        }
        let parts = trigger_parts(asset, physics, node, &mut shapes)?;
        if parts.is_empty() {
            continue;
        }
        let region =
            union_at(&frame.pose, parts).map_err(|invalid| asset.unusable_node(node, &invalid))?;
        let placement = physics.placement(asset, node, frame.pose);
        let tier = scene.sources.len() as i32;
        let merge = if volume.replaces {
            Merge::Override {
                within: 180.0,
                feather: 0.0,
            }
        } else {
            Merge::Add
        };
        let bounds = Bounds::new(region.clone(), Pose::IDENTITY, 0.0);
        let source = Source {
            always_present: true,
            ..source
                .placed(placement.clone())
                .tier(tier, merge)
                .bounds(bounds)
        };
        Field::default()
            .add(source.clone())
            .map_err(|invalid| asset.unusable_node(node, &invalid))?;
        scene.sources.push(source);
        if volume.stops {
            let area = Area::new(
                name,
                region,
                scene.sources.iter().map(|source| &source.name),
            );
            scene.areas.push(Area {
                yields: false,
                ..area.placed(placement).priority(-tier)
            });
        }
    }
    let world = physics.world_gravity.unwrap_or_default();
    let strength = world.gravity.unwrap_or(STANDARD_GRAVITY);
    if strength != 0.0 {
        let name = unique_name(scene, "world gravity".to_owned(), physics.nodes.len());
        let source = Source::new(name, Shape::Plane)
            .strength(strength)
            .direction(world.direction.unwrap_or(Vec3::NEG_Y));
        scene
            .sources
            .push(source.tier(scene.sources.len() as i32, Merge::Add));
    }
    Ok(())
}

fn unique_name(scene: &Scene, name: String, number: usize) -> String {
    if scene.sources.iter().any(|other| other.name == name) {
        format!("{name} ({number})")
    } else {
        name
    }
}

/// The volume's pull, in its node's frame and with no bounds; none if it has no effect.
fn source(
    asset: &Asset,
    name: &str,
    node: usize,
    volume: &Volume,
    shapes: &mut ShapeBuilder<'_, '_>,
) -> Result<Option<Source>, Problem> {
    let frame = Frame::of(asset.hierarchy.world(node));
    let scale = frame.scale();
    if scale == Vec3::ZERO {
        return Ok(None);
    }
    let circle_scale = scale.x.max(scale.z);
    let shape = match volume.attractor {
        Attractor::Nothing => return Ok(None),
        Attractor::Direction(direction) => {
            let source = Source::new(name, Shape::Plane).strength(volume.strength);
            return Ok(Some(source.direction(frame.stretch * direction)));
        }
        Attractor::Point => Shape::sphere(0.0),
        Attractor::Disc { radius } => Shape::Cylinder {
            radius: radius * circle_scale,
            height: 0.0,
            rounding: 0.0,
        },
        Attractor::Circle { radius } => Shape::torus(radius * circle_scale, 0.0),
        Attractor::Line(ref points) => {
            let path = Path::new(
                points.iter().map(|&point| frame.stretch * point),
                0.0,
                PathStyle::default(),
            );
            path.map_err(|invalid| asset.unusable_node(node, &invalid))?
                .into()
        }
        Attractor::Shape(geometry) => {
            let Some(part) = shapes.build(geometry, node)? else {
                return Ok(None);
            };
            part.shape
        }
    };
    let source = Source::new(name, shape).strength(volume.strength);
    let unit = volume.unit_distance;
    if unit <= 0.0 {
        return Ok(Some(source.below([Layer::constant().factor(0.0)])));
    }
    // Heights count from the unit distance, where the pull is `strength`. Inside the shape there is none.
    let source = Source {
        offset: unit,
        core_radius: Some(unit),
        ..source
    };
    Ok(Some(
        source
            .above([Layer::inverse_square()])
            .below([Layer::inverse_square().until(unit)]),
    ))
}

/// The shapes of the trigger at `node`, at their world poses. Those that are scaled to zero are left out.
fn trigger_parts(
    asset: &Asset,
    physics: &Physics,
    node: usize,
    shapes: &mut ShapeBuilder<'_, '_>,
) -> Result<Vec<Part>, Problem> {
    let mut members = BTreeSet::new();
    let mut stack = vec![node];
    while let Some(member) = stack.pop() {
        let Some(trigger) = &asset.item(&physics.nodes, ("nodes", member))?.trigger else {
            continue;
        };
        if !members.insert(member) {
            continue;
        }
        stack.extend(&trigger.members);
        // Older files list no members, and mean each child that is a shape with no gravity of its own.
        if trigger.members.is_empty() && trigger.geometry.is_none() {
            let is_shape = |child: &&usize| {
                let child = &physics.nodes[**child];
                child.gravity.is_none()
                    && child
                        .trigger
                        .as_ref()
                        .is_some_and(|trigger| trigger.geometry.is_some())
            };
            stack.extend(asset.root.nodes[member].children.iter().filter(is_shape));
        }
    }
    let geometry =
        |member: usize| Some((member, physics.nodes[member].trigger.as_ref()?.geometry?));
    let geometries = Vec::from_iter(members.into_iter().filter_map(geometry));
    if geometries.is_empty() {
        let cause = "has gravity but no trigger shape";
        return Err(asset.problem_with_fix(
            ("nodes", node),
            cause,
            "give it an OMI_physics_body trigger",
        ));
    }
    let mut parts = Vec::new();
    for (member, geometry) in geometries {
        parts.extend(shapes.build(geometry, member)?);
    }
    Ok(parts)
}
