//! Builds flat-shaded, coloured meshes from a few primitives.

use std::collections::HashMap;
use std::f32::consts::FRAC_PI_4;

use glam::{IVec3, Vec2, Vec3};

use super::material::Material;
use super::math::{polygon_vertex, pose_toward};
use crate::scene::SurfaceMesh;
use crate::shape::{Mesh, Shape};
use crate::space::Pose;

/// A triangle is degenerate if the squared cross product of its edges is at most this, in m⁴.
const DEGENERATE_THRESHOLD: f32 = 1e-10;

/// A unit sphere made by subdividing a cube and projecting its vertices outward.
pub(super) struct CubeSphere {
    /// The vertices, which are unit vectors.
    pub(super) directions: Vec<Vec3>,
    pub(super) quads: Vec<[u32; 4]>,
}

impl CubeSphere {
    /// Makes a sphere with `subdivisions` quads along each edge of the cube.
    pub(super) fn new(subdivisions: usize) -> Self {
        // The cube spans -n..=n and a quad is two units wide, so every vertex has integer coordinates.
        let n = subdivisions as i32;
        let mut directions = Vec::new();
        let mut indices = HashMap::new();
        let mut vertex_index = |corner: IVec3| {
            *indices.entry(corner).or_insert_with(|| {
                // The tangent warp makes the quads about equal in size.
                let on_cube = corner.as_vec3() / n as f32;
                let warped = on_cube.map(|coordinate| libm::tanf(coordinate * FRAC_PI_4));
                directions.push(warped.normalize());
                directions.len() as u32 - 1
            })
        };
        let mut quads = Vec::new();
        for axis in 0..3 {
            let [normal, u, v] = [0, 1, 2].map(|offset| IVec3::AXES[(axis + offset) % 3]);
            for sign in [1, -1] {
                for cell in 0..n * n {
                    let i = cell / n * 2 - n;
                    let j = cell % n * 2 - n;
                    let corners = [[i, j], [i + 2, j], [i + 2, j + 2], [i, j + 2]];
                    let quad = corners.map(|[i, j]| (normal * n + u * i) * sign + v * j);
                    quads.push(quad.map(&mut vertex_index));
                }
            }
        }
        Self { directions, quads }
    }
}

/// A mesh that is being built.
#[derive(Clone, Default)]
pub(super) struct MeshBuilder {
    /// All the faces that are not emissive, with vertex colours.
    diffuse: SurfaceMesh,
    /// A surface for each emissive material, because glTF cannot emit a vertex colour.
    emissive: Vec<(Material, SurfaceMesh)>,
}

impl MeshBuilder {
    /// Adds a flat convex polygon, wound anticlockwise as seen from outside. Corners may repeat.
    pub(super) fn polygon(&mut self, corners: &[Vec3], material: Material) {
        let area_vector = |i: usize| (corners[i] - corners[0]).cross(corners[i + 1] - corners[0]);
        let fan = (1..corners.len() - 1)
            .filter(|&i| area_vector(i).length_squared() > DEGENERATE_THRESHOLD);
        let Some(normal) = fan.clone().map(area_vector).sum::<Vec3>().try_normalize() else {
            return;
        };
        let surface = self.surface(material);
        let first = surface.positions.len() as u32;
        let triangles = fan.map(|i| [first, first + i as u32, first + i as u32 + 1]);
        surface.triangles.extend(triangles);
        surface.positions.extend(corners);
        surface.normals.extend(corners.iter().map(|_| normal));
        if material.glow == 0.0 {
            let color = material.rgb.to_array();
            surface.colors.extend(corners.iter().map(|_| color));
        }
    }

    /// Returns the surface that holds faces of this `material`, and adds it if necessary.
    fn surface(&mut self, material: Material) -> &mut SurfaceMesh {
        if material.glow == 0.0 {
            return &mut self.diffuse;
        }
        let existing = self.emissive.iter().position(|(key, _)| *key == material);
        let index = existing.unwrap_or(self.emissive.len());
        if existing.is_none() {
            let surface = SurfaceMesh {
                color: Some(material.rgb.extend(1.0).to_array()),
                glow: material.glow,
                ..SurfaceMesh::default()
            };
            self.emissive.push((material, surface));
        }
        &mut self.emissive[index].1
    }

    /// Adds a rectangle with the half extents `u` and `v`, which faces along `u × v`.
    pub(super) fn rectangle(&mut self, center: Vec3, u: Vec3, v: Vec3, material: Material) {
        let corners = [
            center - u - v,
            center + u - v,
            center + u + v,
            center - u + v,
        ];
        self.polygon(&corners, material);
    }

    /// Adds a box that is centred on `pose`.
    pub(super) fn cuboid(&mut self, pose: Pose, size: Vec3, material: Material) {
        for axis in 0..3 {
            let [to_face, u, v] =
                [0, 1, 2].map(|offset| Vec3::AXES[(axis + offset) % 3] * size * 0.5);
            for sign in [1.0, -1.0] {
                // The last term mirrors the negative face along `u`, which reverses its winding.
                let corners = [-u - v, u - v, u + v, v - u].map(|corner| {
                    to_face * sign + corner - u * corner.dot(u).signum() * (1.0 - sign)
                });
                self.polygon(&corners.map(|corner| pose.to_world(corner)), material);
            }
        }
    }

    /// Adds a surface of revolution about Y, from a `profile` of `[radius, y]` points.
    ///
    /// A profile that goes upward faces outward. Each of its segments sweeps out one band, and
    /// `material` is called with the index of the band and that of the side.
    pub(super) fn lathe(
        &mut self,
        pose: Pose,
        sides: usize,
        profile: &[[f32; 2]],
        material: impl Fn(usize, usize) -> Material,
    ) {
        self.scaled_lathe(pose, Vec2::ONE, sides, profile, material);
    }

    /// Adds a [`Self::lathe`] whose X and Z are multiplied by `scale`.
    pub(super) fn scaled_lathe(
        &mut self,
        pose: Pose,
        scale: Vec2,
        sides: usize,
        profile: &[[f32; 2]],
        material: impl Fn(usize, usize) -> Material,
    ) {
        let scale = Vec3::new(scale.x, 1.0, scale.y);
        let vertex = |side: usize, [radius, y]: [f32; 2]| {
            pose.to_world(polygon_vertex(side, sides, radius, y) * scale)
        };
        for (band, segment) in profile.windows(2).enumerate() {
            for side in 0..sides {
                let corners = [
                    vertex(side, segment[0]),
                    vertex(side + 1, segment[0]),
                    vertex(side + 1, segment[1]),
                    vertex(side, segment[1]),
                ];
                self.polygon(&corners, material(band, side));
            }
        }
    }

    /// Adds a closed, tapered prism between two points, with a radius at each.
    pub(super) fn beam(
        &mut self,
        [start, end]: [Vec3; 2],
        [start_radius, end_radius]: [f32; 2],
        sides: usize,
        material: Material,
    ) {
        let length = start.distance(end);
        let profile = [
            [0.0, 0.0],
            [start_radius, 0.0],
            [end_radius, length],
            [0.0, length],
        ];
        self.lathe(pose_toward(start, end), sides, &profile, |_, _| material);
    }

    /// Adds a torus about Y. Each of its `tube_sides` is a band, as in [`Self::lathe`].
    pub(super) fn torus(
        &mut self,
        pose: Pose,
        major_radius: f32,
        minor_radius: f32,
        sides: usize,
        tube_sides: usize,
        material: impl Fn(usize, usize) -> Material,
    ) {
        let profile: Vec<_> = (0..=tube_sides)
            .map(|index| polygon_vertex(index, tube_sides, minor_radius, 0.0))
            .map(|vertex| [major_radius + vertex.x, -vertex.z])
            .collect();
        self.lathe(pose, sides, &profile, material);
    }

    /// Adds a deformed [`CubeSphere`]. Both `position` and `material` take a direction from its centre.
    pub(super) fn sphere(
        &mut self,
        pose: Pose,
        subdivisions: usize,
        position: impl Fn(Vec3) -> Vec3,
        material: impl Fn(Vec3) -> Material,
    ) {
        let CubeSphere { directions, quads } = CubeSphere::new(subdivisions);
        let vertices: Vec<Vec3> = directions
            .iter()
            .map(|&direction| pose.to_world(position(direction)))
            .collect();
        for [a, b, c, d] in quads {
            for triangle in [[a, b, c], [a, c, d]] {
                let direction: Vec3 = triangle.iter().map(|&i| directions[i as usize]).sum();
                let corners = triangle.map(|i| vertices[i as usize]);
                self.polygon(&corners, material(direction.normalize()));
            }
        }
    }

    /// Returns every vertex of every face.
    pub(super) fn vertices(&self) -> impl Iterator<Item = Vec3> {
        let emissive = self
            .emissive
            .iter()
            .flat_map(|(_, surface)| &surface.positions);
        self.diffuse.positions.iter().chain(emissive).copied()
    }

    /// Returns the mesh as a shape, or `None` if it has no faces.
    pub(super) fn build(self) -> Option<Shape> {
        let mut surfaces = vec![SurfaceMesh {
            color: Some([1.0; 4]),
            ..self.diffuse
        }];
        surfaces.extend(self.emissive.into_iter().map(|(_, surface)| surface));
        surfaces.retain(|surface| !surface.triangles.is_empty());
        let mut mesh = Mesh::joined(&surfaces).ok()?;
        mesh.drawn = surfaces;
        Some(mesh.into())
    }
}
