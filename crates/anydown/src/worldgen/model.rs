//! Flat-shaded, painted triangles, and the few forms from which everything is modelled.

use std::collections::HashMap;

use glam::{IVec3, Vec2, Vec3};

use super::dice::round;
use crate::scene::{Color, SurfaceMesh};
use crate::shape::{Mesh, Shape};
use crate::space::{Pose, quat};

/// Linear red, green and blue, and how brightly they shine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Coat {
    rgb: Vec3,
    glow: f32,
}

impl From<Color> for Coat {
    fn from(Color(srgb): Color) -> Self {
        let linear = |part: f32| {
            if part <= 0.04045 {
                part / 12.92
            } else {
                libm::powf((part + 0.055) / 1.055, 2.4)
            }
        };
        Self {
            rgb: Vec3::from_array(srgb.map(linear)),
            glow: 0.0,
        }
    }
}

impl Coat {
    pub(super) fn shining(self, glow: f32) -> Self {
        Self { glow, ..self }
    }

    /// Each shining coat is drawn by itself, so those stay as they are.
    pub(super) fn shade(self, by: f32) -> Self {
        if self.glow > 0.0 {
            self
        } else {
            Self {
                rgb: (self.rgb * by).min(Vec3::ONE),
                ..self
            }
        }
    }

    pub(super) fn toward(self, other: Self, part: f32) -> Self {
        Self {
            rgb: self.rgb.lerp(other.rgb, part),
            glow: 0.0,
        }
    }
}

/// Dull faces share one surface and carry their colours. Each shining coat has a surface of its own,
/// because glTF cannot give off a vertex's colour.
#[derive(Clone, Default)]
pub(super) struct Model {
    dull: SurfaceMesh,
    shining: Vec<(Coat, SurfaceMesh)>,
}

/// The pose at `a` whose Y points to `b`.
pub(super) fn pointing(a: Vec3, b: Vec3) -> Pose {
    Pose {
        position: a,
        rotation: quat::normalize(quat::from_arc(Vec3::Y, (b - a).normalize_or(Vec3::Y))),
    }
}

/// Point `side` of `sides` on the circle of `radius` at height `y`. Flats, not corners, face the axes.
pub(super) fn rim(side: usize, sides: usize, [radius, y]: [f32; 2]) -> Vec3 {
    let out = round(((side % sides) as f32 + 0.5) / sides as f32) * radius;
    Vec3::new(out.x, y, -out.y)
}

/// Unit vectors, and the quads that join them into a ball with `cuts` of them along each edge of a cube.
pub(super) fn globe(cuts: usize) -> (Vec<Vec3>, Vec<[u32; 4]>) {
    let (mut points, mut quads, mut known) = (Vec::new(), Vec::new(), HashMap::new());
    let cuts = cuts as i32;
    let mut index = |corner: IVec3| {
        *known.entry(corner).or_insert_with(|| {
            let spread = (corner.as_vec3() / cuts as f32)
                .map(|part| libm::tanf(part * std::f32::consts::FRAC_PI_4));
            points.push(spread.normalize());
            points.len() as u32 - 1
        })
    };
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 1), (axis, -1)]) {
        let [out, u, v] = [0, 1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]);
        for (i, j) in (0..cuts * cuts).map(|cell| (cell / cuts * 2 - cuts, cell % cuts * 2 - cuts))
        {
            let corner = |[di, dj]: [i32; 2]| (out * cuts + u * (i + di)) * side + v * (j + dj);
            quads.push([[0, 0], [2, 0], [2, 2], [0, 2]].map(|step| index(corner(step))));
        }
    }
    (points, quads)
}

impl Model {
    /// A flat convex polygon, anticlockwise as seen from outside. Corners may repeat.
    pub(super) fn face(&mut self, corners: &[Vec3], coat: Coat) {
        let area = |i: usize| (corners[i] - corners[0]).cross(corners[i + 1] - corners[0]);
        let fan = (1..corners.len() - 1).filter(|&i| area(i).length_squared() > 1e-10);
        let Some(normal) = fan.clone().map(area).sum::<Vec3>().try_normalize() else {
            return;
        };
        let surface = self.surface(coat);
        let first = surface.positions.len() as u32;
        surface
            .triangles
            .extend(fan.map(|i| [first, first + i as u32, first + i as u32 + 1]));
        surface.positions.extend(corners);
        surface.normals.extend(corners.iter().map(|_| normal));
        if coat.glow == 0.0 {
            surface
                .colors
                .extend(corners.iter().map(|_| coat.rgb.to_array()));
        }
    }

    fn surface(&mut self, coat: Coat) -> &mut SurfaceMesh {
        if coat.glow == 0.0 {
            return &mut self.dull;
        }
        let index = self
            .shining
            .iter()
            .position(|(known, _)| *known == coat)
            .unwrap_or_else(|| {
                let color = Some(coat.rgb.extend(1.0).to_array());
                self.shining.push((
                    coat,
                    SurfaceMesh {
                        color,
                        glow: coat.glow,
                        ..SurfaceMesh::default()
                    },
                ));
                self.shining.len() - 1
            });
        &mut self.shining[index].1
    }

    /// A rectangle about `center`, that faces along `u × v`; those reach from its middle to its edges.
    pub(super) fn pane(&mut self, center: Vec3, u: Vec3, v: Vec3, coat: Coat) {
        self.face(
            &[
                center - u - v,
                center + u - v,
                center + u + v,
                center - u + v,
            ],
            coat,
        );
    }

    /// A box about `pose`.
    pub(super) fn block(&mut self, pose: Pose, size: Vec3, coat: Coat) {
        for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let [out, u, v] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3] * size * 0.5);
            let corners = [-u - v, u - v, u + v, v - u]
                .map(|flat| out * side + flat - u * flat.dot(u).signum() * (1.0 - side));
            self.face(&corners.map(|corner| pose.to_world(corner)), coat);
        }
    }

    /// Spins a profile of `[radius, y]` about Y. One that climbs faces outward.
    /// `coat` is asked for each band of the profile and each side.
    pub(super) fn lathe(
        &mut self,
        pose: Pose,
        sides: usize,
        profile: &[[f32; 2]],
        coat: impl Fn(usize, usize) -> Coat,
    ) {
        self.stretched_lathe(pose, Vec2::ONE, sides, profile, coat);
    }

    /// As [`Self::lathe`], with X and Z multiplied by `stretch`.
    pub(super) fn stretched_lathe(
        &mut self,
        pose: Pose,
        stretch: Vec2,
        sides: usize,
        profile: &[[f32; 2]],
        coat: impl Fn(usize, usize) -> Coat,
    ) {
        let point = |side: usize, at: [f32; 2]| {
            pose.to_world(rim(side, sides, at) * Vec3::new(stretch.x, 1.0, stretch.y))
        };
        for (band, pair) in profile.windows(2).enumerate() {
            for side in 0..sides {
                let corners = [
                    point(side, pair[0]),
                    point(side + 1, pair[0]),
                    point(side + 1, pair[1]),
                    point(side, pair[1]),
                ];
                self.face(&corners, coat(band, side));
            }
        }
    }

    /// A closed prism from `a` to `b`, with a radius at each.
    pub(super) fn beam(
        &mut self,
        [a, b]: [Vec3; 2],
        [foot, tip]: [f32; 2],
        sides: usize,
        coat: Coat,
    ) {
        let length = a.distance(b);
        self.lathe(
            pointing(a, b),
            sides,
            &[[0.0, 0.0], [foot, 0.0], [tip, length], [0.0, length]],
            |_, _| coat,
        );
    }

    /// A ring about Y whose tube has `facets` sides.
    pub(super) fn ring(
        &mut self,
        pose: Pose,
        [major, minor]: [f32; 2],
        [sides, facets]: [usize; 2],
        coat: impl Fn(usize, usize) -> Coat,
    ) {
        let profile = (0..=facets)
            .map(|facet| rim(facet, facets, [minor, 0.0]))
            .map(|at| [major + at.x, -at.z]);
        self.lathe(pose, sides, &Vec::from_iter(profile), coat);
    }

    /// A ball whose surface is at `reach` of each unit vector. `coat` is asked for the same.
    pub(super) fn ball(
        &mut self,
        pose: Pose,
        cuts: usize,
        reach: impl Fn(Vec3) -> Vec3,
        coat: impl Fn(Vec3) -> Coat,
    ) {
        let (ways, quads) = globe(cuts);
        let points = Vec::from_iter(ways.iter().map(|&way| pose.to_world(reach(way))));
        for face in quads
            .into_iter()
            .flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]])
        {
            let way: Vec3 = face.iter().map(|&corner| ways[corner as usize]).sum();
            self.face(
                &face.map(|corner| points[corner as usize]),
                coat(way.normalize()),
            );
        }
    }

    /// Each corner of each face.
    pub(super) fn corners(&self) -> impl Iterator<Item = Vec3> {
        let shining = self
            .shining
            .iter()
            .flat_map(|(_, surface)| &surface.positions);
        self.dull.positions.iter().chain(shining).copied()
    }

    /// None if it has no faces.
    pub(super) fn finish(self) -> Option<Shape> {
        let dull = SurfaceMesh {
            color: Some([1.0; 4]),
            ..self.dull
        };
        let all = [dull]
            .into_iter()
            .chain(self.shining.into_iter().map(|(_, surface)| surface));
        let surfaces = Vec::from_iter(all.filter(|surface| !surface.triangles.is_empty()));
        let mut mesh = Mesh::joined(&surfaces).ok()?;
        mesh.drawn = surfaces;
        Some(mesh.into())
    }
}
