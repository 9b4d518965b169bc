//! The geometry of a case in its own frame, and the scene that is made from it.

use std::ops::Range;

use anydown::field::Tier;
use anydown::glam::{Quat, Vec3};
use anydown::shape::Mesh;
use anydown::space::Motion;
use anydown::{Placement, Pose, Scene, Shape, Solid, Source};

use super::case::Case;
use super::icosphere::icosphere;
use super::obstacle::Obstacle;

/// The strength of gravity, in m/s² before scaling.
pub(super) const GRAVITY: f32 = 10.0;
/// Ground that reaches this far has no edge that a case can come to, in metres.
pub(super) const FAR: f32 = 40.0;
/// The range of a side that has no edge that a case can come to.
pub(super) const WIDE: Range<f32> = -FAR..FAR;
/// The corners of each face of a box, wound outward. Bits 0 to 2 of a corner are its X, Y and Z.
const BOX_FACES: [[u32; 4]; 6] = [
    [0, 4, 6, 2],
    [1, 3, 7, 5],
    [0, 1, 5, 4],
    [2, 6, 7, 3],
    [0, 2, 3, 1],
    [4, 5, 7, 6],
];

/// A solid box.
#[derive(Clone, Debug)]
pub(super) struct Block {
    pub(super) size: Vec3,
    pub(super) placement: Placement,
}

/// Returns the box that covers three ranges.
pub(super) fn block(x: Range<f32>, y: Range<f32>, z: Range<f32>) -> Block {
    let start = Vec3::new(x.start, y.start, z.start);
    let end = Vec3::new(x.end, y.end, z.end);
    Block {
        size: (end - start).abs(),
        placement: Placement::at(start.midpoint(end)),
    }
}

/// Returns a wide floor whose top is at y = 0.
pub(super) fn floor() -> Block {
    block(WIDE, -1.0..0.0, WIDE)
}

impl Block {
    /// Turns the block about the layout's origin.
    pub(super) fn turned(mut self, rotation: Quat) -> Self {
        self.placement.pose = Pose::new(Vec3::ZERO, rotation).then(&self.placement.pose);
        self
    }

    pub(super) fn shifted(mut self, offset: impl Into<Vec3>) -> Self {
        self.placement.pose.position += offset.into();
        self
    }

    pub(super) fn moving(mut self, motion: Motion) -> Self {
        self.placement.motion = motion;
        self
    }

    /// Returns the block as it is simulated: scaled, and in world space.
    fn in_world(&self, case: &Case) -> Self {
        let mut placement = self.placement.clone();
        placement.pose.position *= case.scale;
        placement.motion.velocity *= case.scale;
        if let Some(shuttle) = &mut placement.motion.shuttle {
            shuttle.offset *= case.scale;
        }
        Self {
            size: self.size * case.scale,
            placement: placement.within(&case.frame.into()),
        }
    }
}

/// A solid that is a source of gravity.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a case has one or two")]
pub(super) enum Planet {
    Sphere {
        center: Vec3,
        radius: f32,
    },
    /// An icosphere at the origin.
    Faceted {
        radius: f32,
        subdivisions: u32,
    },
    Plate(Block),
}

/// The solids of a case. Gravity is along −Y unless there are planets.
#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    pub(super) blocks: Vec<Block>,
    pub(super) planets: Vec<Planet>,
}

impl Layout {
    pub(super) fn of_blocks(blocks: impl IntoIterator<Item = Block>) -> Self {
        Self {
            blocks: blocks.into_iter().collect(),
            planets: Vec::new(),
        }
    }

    pub(super) fn of_planets(planets: impl IntoIterator<Item = Planet>) -> Self {
        Self {
            blocks: Vec::new(),
            planets: planets.into_iter().collect(),
        }
    }

    /// Returns the scene that is simulated.
    pub(super) fn scene(&self, case: &Case) -> Scene {
        let mut scene = Scene::default();
        if self.planets.is_empty() {
            scene.ambient = case.frame.rotation * Vec3::NEG_Y * GRAVITY * case.scale;
        }
        let (meshed, separate): (Vec<Block>, Vec<Block>) = self
            .blocks
            .iter()
            .map(|block| block.in_world(case))
            .partition(|block| case.is_mesh && block.placement.is_still());
        if !meshed.is_empty() {
            scene = scene.solid(Solid::new(joined(&meshed)));
        }
        for block in separate {
            scene = scene.solid(Solid::new(Shape::cuboid(block.size)).placed(block.placement));
        }
        for (index, planet) in self.planets.iter().enumerate() {
            scene = scene.planet(planet.source(format!("planet {index}"), case));
        }
        if self.planets.len() > 1 {
            let mut tier = Tier::new(0);
            tier.blend *= case.scale;
            scene.tiers.push(tier);
        }
        scene
    }

    /// Returns the solids, for the checks to measure against.
    pub(super) fn obstacles(&self) -> Vec<Obstacle> {
        let blocks = self.blocks.iter().cloned().map(Obstacle::Block);
        blocks
            .chain(self.planets.iter().map(Planet::obstacle))
            .collect()
    }
}

impl Planet {
    fn source(&self, name: String, case: &Case) -> Source {
        let source = match *self {
            Self::Sphere { center, radius } => {
                Source::new(name, Shape::sphere(radius * case.scale))
                    .at(case.frame.to_world(center * case.scale))
            }
            Self::Faceted {
                radius,
                subdivisions,
            } => Source::new(name, icosphere(radius * case.scale, subdivisions)).placed(case.frame),
            Self::Plate(ref plate) if case.is_mesh => {
                Source::new(name, joined(&[plate.in_world(case)]))
            }
            Self::Plate(ref plate) => {
                let plate = plate.in_world(case);
                Source::new(name, Shape::cuboid(plate.size)).placed(plate.placement)
            }
        };
        source.strength(GRAVITY * case.scale)
    }

    fn obstacle(&self) -> Obstacle {
        match *self {
            Self::Sphere { center, radius } => Obstacle::Sphere { center, radius },
            Self::Faceted {
                radius,
                subdivisions,
            } => Obstacle::of_mesh(&icosphere(radius, subdivisions), Pose::default()),
            Self::Plate(ref plate) => Obstacle::Block(plate.clone()),
        }
    }
}

/// Returns one mesh with every face of `blocks`, hidden ones included, as a level editor exports it.
fn joined(blocks: &[Block]) -> Mesh {
    let mut vertices = Vec::new();
    let mut triangles = Vec::new();
    for block in blocks {
        let pose = block.placement.at_time(0.0).pose;
        let first = vertices.len() as u32;
        for corner in 0..8 {
            let unit = Vec3::from([0, 1, 2].map(|axis| ((corner >> axis) & 1) as f32 - 0.5));
            vertices.push(pose.to_world(unit * block.size));
        }
        for face in BOX_FACES {
            let [a, b, c, d] = face.map(|corner| first + corner);
            triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    Mesh::new(vertices, triangles).unwrap()
}
