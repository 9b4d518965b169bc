//! Maps a glTF level onto a scene.
//!
//! Gravity volumes add up from the highest priority down, so each is a tier of its own, bounded by
//! its trigger, and the world's gravity is a last tier. `replace` overrides at any angle. `stop` is
//! an area that does not yield, in which only the volumes up to that one act.

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::asset::{Asset, EXPORT_AGAIN};
use super::geometry::{drawn_mesh, surfaces};
use super::omi::{Physics, Region, STANDARD_GRAVITY, ShapeKind, Volume, VolumeKind};
use crate::field::{Area, Bounds, Field, Layer, Merge, Source};
use crate::formats::Problem;
use crate::formats::model::unusable;
use crate::invalid::Invalid;
use crate::scene::{Scene, Solid};
use crate::shape::{Combined, Mesh, Operation, Part, Path, PathStyle, Shape};
use crate::space::Pose;

/// A node's place, split into a pose and the stretch that its shapes must carry themselves.
#[derive(Clone, Copy)]
struct Frame {
    pose: Pose,
    stretch: Affine3A,
}

impl Frame {
    fn of(transform: Affine3A) -> Self {
        let axes = Mat3::from(transform.matrix3);
        let y = axes.y_axis.normalize_or(Vec3::Y);
        let z = crate::space::turn::across(axes.z_axis, y);
        let rotation = Quat::from_mat3(&Mat3::from_cols(y.cross(z), y, z)).normalize();
        let stretch = Affine3A::from_mat3(Mat3::from_quat(rotation.conjugate()) * axes);
        Self { pose: Pose { position: transform.translation.into(), rotation }, stretch }
    }

    fn scale(&self) -> Vec3 {
        Vec3::from(Vec3::AXES.map(|axis| self.stretch.transform_vector3(axis).length()))
    }
}

struct Level<'a> {
    asset: &'a Asset,
    physics: &'a Physics,
    frames: Vec<Option<Frame>>,
}

pub(super) fn build(asset: &Asset, physics: &Physics) -> Result<Scene, Problem> {
    let frames = asset.transforms()?.into_iter().map(|transform| transform.map(Frame::of)).collect();
    let (level, mut scene) = (Level { asset, physics, frames }, Scene::default());
    level.add_solids(&mut scene)?;
    level.add_gravity(&mut scene)?;
    scene.field().map_err(|invalid| unusable(&asset.document.path, &invalid))?;
    Ok(scene)
}

impl Level<'_> {
    fn nodes(&self) -> impl Iterator<Item = (usize, Frame)> {
        self.frames.iter().enumerate().filter_map(|(index, frame)| Some((index, (*frame)?)))
    }

    fn name(&self, node: usize) -> String {
        self.asset.root.nodes[node].name.clone().unwrap_or_else(|| format!("node {node}"))
    }

    fn blame(&self, node: usize) -> impl Fn(Invalid) -> Problem {
        move |invalid| {
            self.asset.problem_with_fix(
                ("nodes", node),
                &format!("is unusable: {}", invalid.cause()),
                invalid.fix(),
            )
        }
    }

    /// Colliders are not drawn, and meshes are not collided with, unless the level has only one kind.
    fn add_solids(&self, scene: &mut Scene) -> Result<(), Problem> {
        let (mut colliders, mut scenery) = (Vec::new(), Vec::new());
        for (node, frame) in self.nodes() {
            let solid =
                |shape: Shape| Solid { name: self.name(node), ..Solid::new(shape).placed(frame.pose) };
            if let Some(index) =
                self.physics.nodes[node].extensions.body.collider.as_ref().and_then(shape_index)
            {
                colliders.push(solid(self.shape(index, node, &frame)?));
            }
            if let Some(mesh) = self.asset.root.nodes[node].mesh {
                let surfaces = surfaces(self.asset, mesh.value(), frame.stretch)?;
                scenery.extend(drawn_mesh(surfaces).ok().map(|mesh| solid(mesh.into())));
            }
        }
        let (visible, collides) = (scenery.is_empty(), colliders.is_empty());
        scene.solids.extend(colliders.into_iter().map(|solid| Solid { visible, ..solid }));
        scene.solids.extend(scenery.into_iter().map(|solid| Solid { collides, ..solid }));
        Ok(())
    }

    fn add_gravity(&self, scene: &mut Scene) -> Result<(), Problem> {
        let volume = |(node, frame): (usize, Frame)| {
            Some((node, frame, self.physics.nodes[node].extensions.gravity.as_ref()?))
        };
        let mut volumes: Vec<_> = self.nodes().filter_map(volume).collect();
        volumes.sort_by_key(|(_, _, volume)| std::cmp::Reverse(volume.priority));
        let unique = |scene: &Scene, name: String, number: usize| match scene
            .sources
            .iter()
            .any(|other| other.name == name)
        {
            true => format!("{name} ({number})"),
            false => name,
        };
        for (tier, (node, frame, volume)) in (0..).zip(volumes) {
            let (name, region) = (unique(scene, self.name(node), node), self.trigger(node, &frame)?);
            let merge =
                if volume.replace { Merge::Override { within: 180.0, feather: 0.0 } } else { Merge::Add };
            let source =
                self.source(name.clone(), node, &frame, volume)?.placed(frame.pose).tier(tier, merge);
            let source = Source {
                always_present: true,
                ..source.bounds(Bounds::new(region.clone(), Pose::IDENTITY, 0.0))
            };
            Field::default().add(source.clone()).map_err(self.blame(node))?;
            scene.sources.push(source);
            if volume.stop {
                let area = Area::new(name, region, scene.sources.iter().map(|source| &source.name));
                scene.areas.push(Area { yields: false, ..area.placed(frame.pose).priority(-tier) });
            }
        }
        let world = self.physics.extensions.gravity.unwrap_or_default();
        let strength = world.gravity.unwrap_or(STANDARD_GRAVITY);
        if strength != 0.0 {
            let name = unique(scene, "world gravity".to_owned(), self.frames.len());
            let source = Source::new(name, Shape::Plane)
                .strength(strength)
                .direction(world.direction.unwrap_or(Vec3::NEG_Y));
            scene.sources.push(source.tier(scene.sources.len() as i32, Merge::Add));
        }
        Ok(())
    }

    fn source(&self, name: String, node: usize, frame: &Frame, volume: &Volume) -> Result<Source, Problem> {
        let (keys, scale) = (&volume.keys, frame.scale());
        let radius = keys.radius.unwrap_or(1.0) * scale.x.max(scale.z);
        let shape = match volume.kind {
            VolumeKind::Directional => {
                let direction = frame.stretch.transform_vector3(keys.direction.unwrap_or(Vec3::NEG_Y));
                return Ok(Source::new(name, Shape::Plane).strength(volume.gravity).direction(direction));
            }
            VolumeKind::Point => Shape::sphere(0.0),
            VolumeKind::Disc => Shape::Cylinder { radius, height: 0.0, rounding: 0.0 },
            VolumeKind::Torus => Shape::torus(radius, 0.0),
            VolumeKind::Line => {
                let (points, []) = keys.points.as_chunks() else {
                    return Err(self
                        .asset
                        .problem(("nodes", node), "has a line whose `points` are not in threes"));
                };
                let points =
                    points.iter().map(|&point| frame.stretch.transform_point3(Vec3::from_array(point)));
                Path::new(points, 0.0, PathStyle::default()).map_err(self.blame(node))?.into()
            }
            VolumeKind::Shaped => {
                let missing = || self.asset.problem(("nodes", node), "has shaped gravity with no `shape`");
                self.shape(keys.shape.ok_or_else(missing)?, node, frame)?
            }
        };
        let source = Source::new(name, shape).strength(volume.gravity);
        // Heights count from the unit distance, where the pull is `gravity`. Inside the shape there is none.
        Ok(match keys.unit_distance {
            unit if unit > 0.0 => Source { offset: unit, core_radius: Some(unit), ..source }
                .above([Layer::inverse_square()])
                .below([Layer::inverse_square().until(unit)]),
            _ => source.below([Layer::constant().factor(0.0)]),
        })
    }

    /// Where the volume at `node` acts, in that node's frame.
    fn trigger(&self, node: usize, frame: &Frame) -> Result<Shape, Problem> {
        let trigger_of = |node: usize| self.physics.nodes.get(node)?.extensions.body.trigger.as_ref();
        let none = || {
            self.asset.problem_with_fix(
                ("nodes", node),
                "has gravity but no trigger shape",
                "give it an OMI_physics_body trigger",
            )
        };
        let trigger = trigger_of(node).ok_or_else(none)?;
        if let Some(index) = shape_index(trigger) {
            return self.shape(index, node, frame);
        }
        // Older files list no nodes, and mean every child.
        let children = self.asset.root.nodes[node].children.iter().flatten().map(|child| child.value());
        let members: Vec<usize> =
            if trigger.nodes.is_empty() { children.collect() } else { trigger.nodes.clone() };
        let mut parts = Vec::new();
        for member in members {
            let own = *self.asset.item(&self.frames, ("nodes", member))?;
            if let Some((index, own)) = trigger_of(member).and_then(shape_index).zip(own) {
                let rotation = (frame.pose.rotation.conjugate() * own.pose.rotation).normalize();
                let pose = Pose { position: frame.pose.to_local(own.pose.position), rotation };
                parts.push(Part::new(self.shape(index, member, &own)?, pose));
            }
        }
        if parts.is_empty() {
            return Err(none());
        }
        Combined::new(Operation::Union, parts, 0.0).map(Shape::from).map_err(self.blame(node))
    }

    fn shape(&self, index: usize, node: usize, frame: &Frame) -> Result<Shape, Problem> {
        let missing = |what: String| self.asset.problem_with_fix(("nodes", node), &what, EXPORT_AGAIN);
        let shapes = &self.physics.extensions.shapes.shapes;
        let shape = shapes
            .get(index)
            .ok_or_else(|| missing(format!("uses shape {index}, and there are {}", shapes.len())))?;
        let (keys, scale) = (&shape.keys, frame.scale());
        let plain_radius = keys.radius.unwrap_or(0.5);
        let [radius, top_radius] = [keys.radius_bottom, keys.radius_top]
            .map(|end| end.unwrap_or(plain_radius) * scale.x.max(scale.z));
        let height = keys.height.unwrap_or(2.0) * scale.y;
        let built = match shape.kind {
            ShapeKind::Box => Ok(Shape::cuboid(keys.size.unwrap_or(Vec3::ONE) * scale)),
            ShapeKind::Sphere if scale.min_element() > scale.max_element() * 0.9999 => {
                Ok(Shape::sphere(radius))
            }
            ShapeKind::Sphere => Ok(Shape::Ellipsoid { radii: scale * plain_radius }),
            ShapeKind::Capsule if keys.radius_bottom.or(keys.radius_top).is_some() => {
                let height = keys.height.unwrap_or(1.0) * scale.y + 2.0 * radius.max(top_radius);
                Ok(Shape::Capsule { radius: radius.max(top_radius), height })
            }
            ShapeKind::Capsule => Ok(Shape::Capsule { radius, height: height.max(radius * 2.0) }),
            ShapeKind::Cylinder if radius == top_radius => {
                Ok(Shape::Cylinder { radius, height, rounding: 0.0 })
            }
            ShapeKind::Cylinder => Ok(Shape::Cone { radius, top_radius, height }),
            ShapeKind::Convex | ShapeKind::Trimesh => {
                let mesh =
                    keys.mesh.ok_or_else(|| missing(format!("uses shape {index}, which names no mesh")))?;
                let surfaces = surfaces(self.asset, mesh, frame.stretch)?;
                let points = surfaces.iter().flat_map(|surface| surface.positions.iter().copied());
                // A flat convex mesh has no hull, and is its own.
                let hull = (shape.kind == ShapeKind::Convex).then(|| Shape::hull(points).ok()).flatten();
                hull.map_or_else(|| Mesh::joined(&surfaces).map(Shape::from), Ok)
            }
        };
        built.and_then(|shape| shape.check().map(|()| shape)).map_err(self.blame(node))
    }
}

fn shape_index(region: &Region) -> Option<usize> {
    region.shape.and_then(|index| usize::try_from(index).ok())
}
