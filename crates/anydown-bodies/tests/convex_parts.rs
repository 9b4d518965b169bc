//! Compares convex parts with the distance function of the shape that they approximate.

use anydown::glam::Vec3;
use anydown::shape::{Combined, Mesh, Operation, Part};
use anydown::space::Aabb;
use anydown::{Pose, Shape};
use anydown_bodies::{Convex, Triangles, convex_parts};

/// The distance by which the parts may differ from the shape, in metres.
const TOLERANCE: f32 = 0.04;

fn cut(whole: Shape, holes: impl IntoIterator<Item = Part>) -> Shape {
    let parts = [Part::new(whole, Pose::IDENTITY)].into_iter().chain(holes);
    Combined::new(Operation::Subtract, parts, 0.0)
        .unwrap()
        .into()
}

fn hulls(shape: &Shape) -> Vec<Triangles> {
    let hull = |convex| match convex {
        Convex::Hull(hull) => hull,
        other => panic!("{other:?} is not a hull"),
    };
    convex_parts(shape)
        .into_iter()
        .filter(|part| !part.is_brace)
        .map(|part| hull(part.convex))
        .collect()
}

fn contains(hull: &Triangles, point: Vec3, margin: f32) -> bool {
    hull.indices.iter().all(|face| {
        let [a, b, c] = face.map(|corner| hull.vertices[corner as usize]);
        (b - a).cross(c - a).normalize_or_zero().dot(point - a) <= margin
    })
}

/// Checks that the hulls of `shape` match it within the tolerance, and returns their number.
#[track_caller]
fn assert_hulls_match(shape: &Shape) -> usize {
    let hulls = hulls(shape);
    println!("{} hulls", hulls.len());
    for point in (0..4000).map(|index| shape.bounds().spread(index)) {
        let distance = shape.distance(point).distance;
        if distance > TOLERANCE {
            assert!(
                !hulls.iter().any(|hull| contains(hull, point, 0.0)),
                "{point} is {distance} m out in the air"
            );
        } else if distance < -TOLERANCE {
            assert!(
                hulls.iter().any(|hull| contains(hull, point, 0.02)),
                "{point} is {distance} m into the solid"
            );
        }
    }
    hulls.len()
}

#[test]
fn a_convex_shape_is_one_hull() {
    let cone = Shape::Cone {
        radius: 1.0,
        top_radius: 0.5,
        height: 2.0,
    };
    let ellipsoid = Shape::Ellipsoid {
        radii: Vec3::new(2.0, 0.3, 1.0),
    };
    let balls = [Vec3::X, Vec3::NEG_X].map(|at| Part::new(Shape::sphere(2.0), Pose::at(at)));
    let lens = Combined::new(Operation::Intersect, balls, 0.0).unwrap();
    for shape in [cone, ellipsoid, lens.into()] {
        assert_eq!(assert_hulls_match(&shape), 1);
    }
}

#[test]
fn flat_faced_hollows_take_few_hulls_at_any_angle() {
    for degrees in [[0.0; 3], [20.0, 35.0, 10.0]] {
        let room = Part::new(
            Shape::cuboid([2.0, 1.5, 1.0]),
            Pose::IDENTITY.turned(degrees),
        );
        assert!(assert_hulls_match(&cut(Shape::cuboid([4.0; 3]), [room])) <= 24);
    }
}

#[test]
fn a_pipe_a_bowl_and_a_plate_with_holes_keep_their_hollows() {
    let rod = |radius: f32, height: f32| Shape::Cylinder {
        radius,
        height,
        rounding: 0.0,
    };
    assert_hulls_match(&cut(
        rod(0.6, 5.0),
        [Part::new(rod(0.4, 6.0), Pose::IDENTITY)],
    ));
    let top = Part::new(Shape::cuboid([3.0; 3]), Pose::at([0.0, 1.5, 0.0]));
    assert_hulls_match(&cut(
        Shape::sphere(1.0),
        [Part::new(Shape::sphere(0.8), Pose::IDENTITY), top],
    ));
    let holes = [-1.2, 0.1, 1.3].map(|x| Part::new(rod(0.3, 1.0), Pose::at([x, 0.0, x * 0.3])));
    assert_hulls_match(&cut(Shape::cuboid([4.0, 0.3, 2.0]), holes));
}

#[test]
fn a_blend_and_a_distance_function_keep_their_waists() {
    let balls = [Vec3::X, Vec3::NEG_X].map(|at| Part::new(Shape::sphere(0.9), Pose::at(at)));
    assert_hulls_match(&Combined::new(Operation::Union, balls, 0.6).unwrap().into());
    let ring = |point| Shape::torus(1.0, 0.3).distance(point).distance;
    assert_hulls_match(&Shape::from_fn(
        Aabb::new([-1.3, -0.3, -1.3], [1.3, 0.3, 1.3]),
        move |point: Vec3| ring(point),
    ));
}

#[test]
fn an_open_mesh_is_a_thin_wall() {
    // Two sheets that meet in a V.
    let vertices = [-1.0, 1.0]
        .into_iter()
        .flat_map(|z| [[-1.0, 1.0, z], [0.0, 0.0, z], [1.0, 1.0, z]]);
    let trough = Mesh::new(vertices, [[0, 1, 4], [0, 4, 3], [1, 2, 5], [1, 5, 4]])
        .unwrap()
        .into();
    assert_hulls_match(&trough);
    for point in [Vec3::new(0.5, 0.5, 0.3), Vec3::new(-0.7, 0.7, -0.6)] {
        assert!(
            hulls(&trough)
                .iter()
                .any(|hull| contains(hull, point, 1e-4))
        );
    }
}

#[test]
fn a_box_with_no_lid_takes_a_hull_or_so_for_each_side() {
    let vertices = (0..8_u8)
        .map(|corner| [corner & 1, corner >> 1 & 1, corner >> 2].map(|side| f32::from(side) * 4.0));
    let sides = [
        [0, 1, 5, 4],
        [0, 2, 3, 1],
        [4, 5, 7, 6],
        [0, 4, 6, 2],
        [1, 3, 7, 5],
    ];
    let triangles = sides
        .into_iter()
        .flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    assert!(assert_hulls_match(&Mesh::new(vertices, triangles).unwrap().into()) <= 8);
}
