//! Fills a patch from the world.

use std::cell::Cell;

use glam::{Mat3, Vec3};

use super::facet::{Facet, Kind};
use super::{Patch, pack};
use crate::collision::World;
use crate::collision::collider::{Collider, Geometry};
use crate::shape::mesh::Face;
use crate::shape::{Mesh, Shape};
use crate::space::{Aabb, Pose};

/// A mesh with more triangles than this in a region is listed whole, and queried through its own tree.
const MAX_LISTED_FACES: usize = 192;
/// A box whose edges are rounded by no more than this many metres is listed as twelve triangles.
const MAX_IGNORED_ROUNDING: f32 = 0.2;

impl World {
    /// Replaces the contents of `patch` with what reaches into `region` at `time`.
    pub(crate) fn gather<'a>(&'a self, region: &Aabb, time: f64, patch: &mut Patch<'a>) {
        patch.facets.clear();
        patch.is_crowded = false;
        self.visit_near(region, time, |collider, frame| {
            let mut lister = FacetLister {
                patch: &mut *patch,
                region,
                collider,
                pose: frame.pose,
                rotation: Mat3::from_quat(frame.pose.rotation),
            };
            lister.add_collider();
        });
        patch.boxes.clear();
        for facet in &patch.facets {
            patch.boxes.push(pack(facet.bounds.min, -facet.bounds.max));
        }
    }
}

/// Adds to a patch the facets of one collider that reach into a region.
struct FacetLister<'a, 'p> {
    patch: &'p mut Patch<'a>,
    region: &'p Aabb,
    collider: &'a Collider,
    pose: Pose,
    rotation: Mat3,
}

impl FacetLister<'_, '_> {
    fn add_collider(&mut self) {
        match &self.collider.geometry {
            Geometry::Triangles(mesh) => self.add_mesh(mesh),
            Geometry::Exact(piece) => match piece.shape {
                Shape::Box { size, rounding } if rounding <= MAX_IGNORED_ROUNDING => {
                    self.add_box(size);
                }
                _ => {
                    let whole = Facet::of_collider(self.collider, self.pose);
                    let distance = whole.nearest(self.region.center()).distance.abs();
                    if distance <= self.region.size().length() * 0.5 {
                        self.patch.facets.push(whole);
                    }
                }
            },
        }
    }

    fn add_mesh(&mut self, mesh: &Mesh) {
        let first = self.patch.facets.len();
        let local_region = self.region.placed(&self.pose.inverse());
        let listed = Cell::new(0);
        mesh.tree.walk(
            |_, bounds| listed.get() <= MAX_LISTED_FACES && bounds.overlaps(&local_region),
            |index| {
                self.add_face(&mesh.faces[index], mesh.is_rim(index));
                listed.set(self.patch.facets.len() - first);
            },
        );
        if listed.get() > MAX_LISTED_FACES {
            self.patch.facets.truncate(first);
            let whole = Facet::of_collider(self.collider, self.pose);
            self.patch.facets.push(whole);
            self.patch.is_crowded = true;
        }
    }

    fn add_box(&mut self, size: Vec3) {
        for axis in 0..3 {
            let [outward, u, v] = [0, 1, 2].map(|next| Vec3::AXES[(axis + next) % 3] * size * 0.5);
            if u == Vec3::ZERO || v == Vec3::ZERO {
                continue;
            }
            for side in [1.0, -1.0] {
                // The second triangle of a side is the first, turned half a circle.
                let triangle = [-u * side - v, u * side - v, u * side + v];
                for half in [1.0, -1.0] {
                    let face = Face {
                        corners: triangle.map(|corner| outward * side + corner * half),
                        normal: Vec3::AXES[axis] * side,
                    };
                    self.add_face(&face, true);
                }
            }
        }
    }

    /// Adds a face of the collider's own frame, if both its plane and its box reach into the region.
    #[inline]
    fn add_face(&mut self, local: &Face, is_rim: bool) {
        let to_world = |corner: Vec3| self.pose.position + self.rotation * corner;
        let normal = self.rotation * local.normal;
        let a = to_world(local.corners[0]);
        let plane_distance = (self.region.center() - a).dot(normal).abs();
        if plane_distance > normal.abs().dot(self.region.size() * 0.5) {
            return;
        }
        let b = to_world(local.corners[1]);
        let c = to_world(local.corners[2]);
        let bounds = Aabb {
            min: a.min(b).min(c),
            max: a.max(b).max(c),
        };
        if bounds.overlaps(self.region) {
            self.patch.facets.push(Facet {
                bounds,
                is_rim,
                is_cut: self.collider.volume.is_some(),
                kind: Kind::Face(Face {
                    corners: [a, b, c],
                    normal,
                }),
            });
        }
    }
}
