//! The surfaces of primitive shapes. Round ones are a profile turned about the Y axis, as on a lathe.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};

use glam::{Vec2, Vec3};

use super::SurfaceMesh;
use super::circle::{chord_count, direction_at, point_on_circle};
use crate::shape::Shape;
use crate::space::Aabb;

/// A plane is drawn this many metres each way from its origin.
const PLANE_REACH: f32 = 4000.0;
/// A plane's grid lines, as fractions of its reach. Cells near the origin are small, so that they shade well.
const PLANE_GRID_LINES: [f32; 6] = [-1.0, -0.1, -0.01, 0.01, 0.1, 1.0];

/// A plane that is part of a cut or a blend is meshed for at least this many metres each way.
/// Farther out, an `f32` position rounds by over a centimetre.
const CUT_PLANE_REACH: f32 = 200_000.0;
/// The smallest half-width in metres of the middle square of such a plane.
const CUT_PLANE_CORE: f32 = 16.0;

/// A profile point within this fraction of the profile's width from the axis is put on it. The cosine
/// of a right angle is not quite zero, and would leave a pinhole at each pole.
const AXIS_SNAP: f32 = 1e-6;
/// A box's rounded edges are divided as if their radius were this many times larger, since the steps
/// are stretched at the corners.
const CORNER_STRETCH: f32 = 1.5;

/// A point of a lathe's profile. X is the distance from the axis, and Y is along it.
#[derive(Clone, Copy)]
struct ProfilePoint {
    position: Vec2,
    normal: Vec2,
}

/// The surface that lies `offset` metres outside `shape`, or `None` if it is not a primitive.
pub(super) fn of(shape: &Shape, offset: f32) -> Option<SurfaceMesh> {
    let frustum = |bottom_radius: f32, top_radius: f32, half_height: f32, rounding: f32| {
        let bottom = Vec2::new(bottom_radius, -half_height);
        let top = Vec2::new(top_radius, half_height);
        lathe(&frustum_profile(bottom, top, rounding + offset))
    };
    Some(match *shape {
        Shape::Sphere { radius } => frustum(0.0, 0.0, 0.0, radius),
        Shape::Capsule { radius, height } => frustum(0.0, 0.0, height * 0.5 - radius, radius),
        Shape::Cylinder {
            radius,
            height,
            rounding,
        } => {
            let core_radius = radius - rounding;
            frustum(core_radius, core_radius, height * 0.5 - rounding, rounding)
        }
        Shape::Cone {
            radius,
            top_radius,
            height,
        } => frustum(radius, top_radius, height * 0.5, 0.0),
        Shape::Torus {
            major_radius,
            minor_radius,
        } => {
            let center = Vec2::new(major_radius, 0.0);
            lathe(&arc(center, minor_radius + offset, -PI, PI))
        }
        Shape::Box { size, rounding } => rounded_box(size * 0.5 - rounding, rounding + offset),
        Shape::Ellipsoid { radii } => ellipsoid(radii, offset),
        Shape::Plane => plane(offset),
        _ => return None,
    })
}

/// A sphere, stretched.
fn ellipsoid(radii: Vec3, offset: f32) -> SurfaceMesh {
    let radius = radii.max_element() + offset;
    let mut mesh = lathe(&arc(Vec2::ZERO, radius, -FRAC_PI_2, FRAC_PI_2));
    for (position, normal) in mesh.positions.iter_mut().zip(&mut mesh.normals) {
        let on_surface = *normal * radii;
        *normal = (*normal / radii).normalize();
        *position = on_surface + *normal * offset;
    }
    mesh
}

fn plane(height: f32) -> SurfaceMesh {
    let lines = PLANE_GRID_LINES.map(|fraction| fraction * PLANE_REACH);
    let mut mesh = SurfaceMesh::default();
    mesh.add_grid(lines.len(), lines.len(), |row, column| {
        (Vec3::new(lines[row], height, lines[column]), Vec3::Y)
    });
    mesh
}

/// A plane as a square that covers `focus`, and square rings around it that each double the width.
/// No triangle is much larger than its distance from `focus`, so its corners round no worse than a position on it.
pub(super) fn plane_around(focus: &Aabb) -> SurfaceMesh {
    const CORNERS: [Vec3; 4] = [
        Vec3::new(1.0, 0.0, 1.0),
        Vec3::new(1.0, 0.0, -1.0),
        Vec3::new(-1.0, 0.0, -1.0),
        Vec3::new(-1.0, 0.0, 1.0),
    ];
    let center = focus.center().with_y(0.0);
    let mut half_width = focus.size().max_element().max(CUT_PLANE_CORE);
    let mut mesh = SurfaceMesh::default();
    let mut inner = CORNERS.map(|corner| mesh.add_vertex(center + corner * half_width, Vec3::Y));
    mesh.triangles.extend([[0, 1, 2], [0, 2, 3]]);
    while half_width < CUT_PLANE_REACH {
        half_width *= 2.0;
        let outer = CORNERS.map(|corner| mesh.add_vertex(center + corner * half_width, Vec3::Y));
        for (this, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            mesh.triangles.push([inner[this], outer[this], outer[next]]);
            mesh.triangles.push([inner[this], outer[next], inner[next]]);
        }
        inner = outer;
    }
    mesh
}

/// An arc between two angles in radians. With no radius it is a corner that has both normals.
fn arc(center: Vec2, radius: f32, from: f32, to: f32) -> Vec<ProfilePoint> {
    let steps = if radius > 0.0 {
        chord_count(radius, to - from)
    } else {
        1
    };
    let point_at = |step: usize| {
        let normal = direction_at(from + (to - from) * step as f32 / steps as f32);
        ProfilePoint {
            position: center + normal * radius,
            normal,
        }
    };
    (0..=steps).map(point_at).collect()
}

/// The profile from the axis out to `bottom`, up to `top` and back to the axis, grown by `rounding`.
fn frustum_profile(bottom: Vec2, top: Vec2, rounding: f32) -> Vec<ProfilePoint> {
    let side_angle = libm::atan2f(bottom.x - top.x, top.y - bottom.y);
    let mut profile = vec![ProfilePoint {
        position: Vec2::new(0.0, bottom.y - rounding),
        normal: Vec2::NEG_Y,
    }];
    profile.extend(arc(bottom, rounding, -FRAC_PI_2, side_angle));
    profile.extend(arc(top, rounding, side_angle, FRAC_PI_2));
    profile.push(ProfilePoint {
        position: Vec2::new(0.0, top.y + rounding),
        normal: Vec2::Y,
    });
    profile
}

fn lathe(profile: &[ProfilePoint]) -> SurfaceMesh {
    let max_radius = (profile.iter().map(|point| point.position.x)).fold(0.0, f32::max);
    let steps = chord_count(max_radius, TAU).next_multiple_of(4);
    let mut mesh = SurfaceMesh::default();
    mesh.add_grid(profile.len(), steps + 1, |row, column| {
        let outward = point_on_circle(column, steps);
        let revolve = |flat: Vec2| Vec3::new(outward.x * flat.x, flat.y, outward.y * flat.x);
        let mut point = profile[row];
        if point.position.x < max_radius * AXIS_SNAP {
            point.position.x = 0.0;
        }
        (revolve(point.position), revolve(point.normal))
    });
    mesh
}

/// A grid line across one face of a rounded box.
#[derive(Clone, Copy)]
struct BoxLine {
    /// The edge of the face that it runs along: −1 or 1.
    side: f32,
    /// The tangent of the angle by which the normal leans over that edge.
    slope: f32,
}

/// A box of half-size `core`, grown by `rounding`. Each face is a grid whose border bends through 45°
/// to meet its neighbours.
fn rounded_box(core: Vec3, rounding: f32) -> SurfaceMesh {
    let steps = if rounding > 0.0 {
        chord_count(rounding * CORNER_STRETCH, FRAC_PI_4)
    } else {
        0
    };
    let line = |side: f32, step: usize| BoxLine {
        side,
        slope: side * libm::tanf(FRAC_PI_4 * step as f32 / steps.max(1) as f32),
    };
    let mut lines: Vec<BoxLine> = (0..=steps).rev().map(|step| line(-1.0, step)).collect();
    lines.extend((0..=steps).map(|step| line(1.0, step)));

    let mut mesh = SurfaceMesh::default();
    for axis in 0..3 {
        let [along, u, v] = [0, 1, 2].map(|next| Vec3::AXES[(axis + next) % 3]);
        for outward in [along, -along] {
            mesh.add_grid(lines.len(), lines.len(), |row, column| {
                let corner = (outward + u * lines[row].side + v * lines[column].side) * core;
                let normal = (outward + u * lines[row].slope + v * lines[column].slope).normalize();
                (corner + normal * rounding, normal)
            });
        }
    }
    mesh
}
