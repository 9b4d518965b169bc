use anydown::glam::Vec3;
use anydown::shape::{Combined, Mesh, Operation, Part, Path, PathStyle};
use anydown::space::Aabb;
use anydown::{Field, Pose, Shape, Source};

use crate::model::any_shape;
use crate::support::{assert_about, assert_near, globe, in_cube, random, sheet};

fn combined(operation: Operation, second: Shape, at: [f32; 3]) -> Shape {
    Combined::new(
        operation,
        [
            Part::new(Shape::cuboid([4.0; 3]), Pose::IDENTITY),
            Part::new(second, Pose::at(at)),
        ],
        0.0,
    )
    .unwrap()
    .into()
}

#[test]
fn distances_and_normals_match_geometry() {
    let corners =
        (0..8).map(|i| Vec3::new((i & 1) as f32, (i >> 1 & 1) as f32, (i >> 2) as f32) * 4.0 - 2.0);
    let bent = Path::new(
        [
            [0.0, 0.0, 0.0],
            [5.0, 0.0, 0.0],
            [5.0, 0.0, 0.0],
            [5.0, 5.0, 0.0],
        ],
        1.0,
        PathStyle::default(),
    )
    .unwrap();
    let slant = [0.6, 0.8, 0.0];
    let cases = [
        (Shape::sphere(0.0), [3.0, 4.0, 0.0], 5.0, slant),
        (
            Shape::Box {
                size: Vec3::splat(4.0),
                rounding: 1.0,
            },
            [4.0, 5.0, 0.0],
            4.0,
            slant,
        ),
        (
            Shape::cuboid([4.0, 6.0, 8.0]),
            [0.5, 0.0, 3.0],
            -1.0,
            [0.0, 0.0, 1.0],
        ),
        (
            Shape::Capsule {
                radius: 1.0,
                height: 6.0,
            },
            [3.0, 6.0, 0.0],
            4.0,
            slant,
        ),
        (
            Shape::Cylinder {
                radius: 2.0,
                height: 0.0,
                rounding: 0.0,
            },
            [5.0, 4.0, 0.0],
            5.0,
            slant,
        ),
        (
            Shape::Cone {
                radius: 4.0,
                top_radius: 0.0,
                height: 3.0,
            },
            [2.6, 0.8, 0.0],
            1.0,
            slant,
        ),
        (
            Shape::Cone {
                radius: 4.0,
                top_radius: 1.0,
                height: 3.0,
            },
            [0.5, 3.5, 0.0],
            2.0,
            [0.0, 1.0, 0.0],
        ),
        (
            Shape::Ellipsoid {
                radii: Vec3::new(5.0, 2.0, 3.0),
            },
            [3.0 + 0.12 * 5.0, 1.6 + 0.4 * 5.0, 0.0],
            2.088_061,
            [0.287_348, 0.957_826, 0.0],
        ),
        (
            Shape::hull(corners.chain([Vec3::ZERO])).unwrap(),
            [5.0, 6.0, 1.0],
            5.0,
            slant,
        ),
        (bent.into(), [8.0, -4.0, 0.0], 4.0, [0.6, -0.8, 0.0]),
        (
            combined(Operation::Union, Shape::sphere(1.0), [5.0, 0.0, 0.0]),
            [8.0, 4.0, 0.0],
            4.0,
            slant,
        ),
        (
            combined(
                Operation::Intersect,
                Shape::cuboid([4.0; 3]),
                [-2.0, 0.0, 0.0],
            ),
            [3.0, 6.0, 0.0],
            5.0,
            slant,
        ),
        (
            combined(Operation::Subtract, Shape::sphere(1.5), [0.0, 2.0, 0.0]),
            [0.0, 1.0, 0.0],
            0.5,
            [0.0, 1.0, 0.0],
        ),
    ];
    for (shape, point, distance, normal) in cases {
        println!("{point:?}");
        assert_about(shape.distance(point).distance, distance, 1e-4);
        assert_near(shape.distance(point).normal, normal, 1e-4);
    }
}

#[test]
fn every_normal_is_the_slope_of_its_distance() {
    let mut random = random(1);
    let mut compared = 0;
    for _ in 0..300 {
        let shape = any_shape(&mut random);
        for point in (0..20).map(|_| in_cube(&mut random, 12.0)) {
            let found = shape.distance(point);
            let step = 0.01;
            let around = Vec3::AXES.map(|axis| {
                [
                    shape.distance(point + axis * step),
                    shape.distance(point - axis * step),
                ]
            });
            let raised = matches!(shape, Shape::Combined(_))
                && found.distance <= shape.bounds().distance(point) + 0.02;
            if !raised
                && around
                    .as_flattened()
                    .iter()
                    .all(|near| near.normal.dot(found.normal) > 0.9999)
            {
                let slope = Vec3::from_array(
                    around.map(|[ahead, behind]| ahead.distance - behind.distance),
                );
                assert!(
                    slope.normalize().distance(found.normal) < 0.02,
                    "{found:?} at {point} has the slope {slope}: {around:?}"
                );
                compared += 1;
            }
        }
    }
    assert!(compared > 5000);
}

#[test]
fn a_distance_function_of_your_own_is_a_shape() {
    let octahedron = Shape::from_fn(Aabb::new([-3.0; 3], [3.0; 3]), |p| {
        (p.abs().element_sum() - 3.0) / 3_f32.sqrt()
    });
    let field = Field::new(
        [Source::new("gem", octahedron).strength(3_f32.sqrt())],
        [],
        [],
    )
    .unwrap();
    assert_near(
        field.gravity([2.0, 1.5, -1.0], 0.0),
        [-1.0, -1.0, 1.0],
        1e-3,
    );
}

#[test]
fn a_mesh_with_holes_overlaps_and_flipped_faces_never_repels_in_open_air() {
    let ball = globe(10.0, 24);
    let spoilt = ball
        .triangles()
        .iter()
        .enumerate()
        .filter(|(i, _)| i % 11 != 0)
        .map(|(i, &[a, b, c])| if i % 3 == 0 { [a, c, b] } else { [a, b, c] });
    let count = ball.vertices().len() as u32;
    let twin = ball
        .triangles()
        .iter()
        .map(|face| face.map(|corner| corner + count));
    let vertices = ball
        .vertices()
        .iter()
        .copied()
        .chain(ball.vertices().iter().map(|&vertex| vertex + Vec3::X * 8.0));
    let shape = Shape::from(Mesh::new(vertices, spoilt.chain(twin)).unwrap());
    let mut random = random(4);
    for point in (0..3000).map(|_| in_cube(&mut random, 25.0)) {
        let found = shape.distance(point);
        let height = point.length().min(point.distance(Vec3::X * 8.0)) - 10.0;
        if height > 0.1 {
            assert!(
                found.distance > 0.0 && found.normal.dot(point - Vec3::X * 4.0) > 0.0,
                "{found:?} at {point}"
            );
        } else if point.distance(Vec3::X * 8.0) < 9.5 {
            assert!(found.distance < 0.0, "{point} is inside");
        }
    }
}

#[test]
fn a_loose_sheet_pulls_from_both_sides() {
    let shape = Shape::from(sheet(4, 4, |u, v| {
        Vec3::new(u * 100.0 - 50.0, 0.0, v * 100.0 - 50.0)
    }));
    for side in [0.01, -0.01, 3.0, -3.0] {
        assert_about(shape.distance([1.0, side, 2.0]).distance, side.abs(), 1e-5);
        assert_near(
            shape.distance([1.0, side, 2.0]).normal,
            Vec3::Y * side.signum(),
            1e-5,
        );
    }
}
