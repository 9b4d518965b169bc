//! Loose bodies of every shape, on every kind of ground. The avian tests share this file.

use anydown::glam::{Quat, Vec3};
use anydown::motion::{ControllerKind, Stance};
use anydown::scene::Body;
use anydown::shape::{Combined, Mesh, Operation, Part, Path, PathStyle};
use anydown::{Pose, Scene, Shape, Solid};

use crate::stage::{DOWN, Stage, WALKER, block, flat, idle, stages};
use crate::support::{assert_about, assert_near, world_turns};

fn combined<const N: usize>(
    operation: Operation,
    parts: [(Shape, [f32; 3]); N],
    smooth: f32,
) -> Shape {
    let parts = parts.map(|(shape, at)| Part::new(shape, Pose::at(at)));
    Combined::new(operation, parts, smooth).unwrap().into()
}

fn cylinder(radius: f32, height: f32) -> Shape {
    Shape::Cylinder {
        radius,
        height,
        rounding: 0.0,
    }
}

/// Returns a truncated cone that is 1 m high.
fn cone(radius: f32, top_radius: f32) -> Shape {
    Shape::Cone {
        radius,
        top_radius,
        height: 1.0,
    }
}

fn square_path(half_side: f32, radius: f32) -> Shape {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
        .map(|[x, z]| Vec3::new(x, 0.0, z) * half_side);
    Path::new(corners, radius, PathStyle::default().closed())
        .unwrap()
        .into()
}

/// Returns a square frame that is 6 m across and 1 m high, round a hole 4 m across.
fn frame_mesh() -> Shape {
    let profile = [[2.0, -0.5], [3.0, -0.5], [3.0, 0.5], [2.0, 0.5]];
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    let vertices = corners
        .iter()
        .flat_map(|[x, z]| profile.map(|[out, y]| [x * out, y, z * out]));
    let quad = |index: u32| {
        let vertex = |corner: u32, point: u32| (index / 4 + corner) % 4 * 4 + (index + point) % 4;
        [
            [vertex(0, 0), vertex(0, 1), vertex(1, 1)],
            [vertex(0, 0), vertex(1, 1), vertex(1, 0)],
        ]
    };
    Mesh::new(vertices, (0..16).flat_map(quad)).unwrap().into()
}

/// Returns rings that are 1 m high, with a hole at least 4 m wide and a rim that passes x = 2.5.
fn rings() -> [Shape; 5] {
    let bar = |size: [f32; 3], at: [f32; 3]| (Shape::cuboid(size), at);
    let bars = [
        bar([1.0, 1.0, 6.0], [2.5, 0.0, 0.0]),
        bar([1.0, 1.0, 6.0], [-2.5, 0.0, 0.0]),
        bar([4.0, 1.0, 1.0], [0.0, 0.0, 2.5]),
        bar([4.0, 1.0, 1.0], [0.0, 0.0, -2.5]),
    ];
    [
        Shape::torus(2.5, 0.5),
        square_path(2.5, 0.5),
        frame_mesh(),
        combined(Operation::Union, bars, 0.0),
        combined(
            Operation::Subtract,
            [
                bar([6.0, 1.0, 6.0], [0.0; 3]),
                (cylinder(2.0, 2.0), [0.0; 3]),
            ],
            0.0,
        ),
    ]
}

/// Returns shapes that stand upright with their origin 0.5 m above the ground.
fn standing_shapes() -> Vec<Shape> {
    let hexagon = (0..12_u8).map(|index| {
        let turn = Quat::from_rotation_y(f32::from(index / 2) * 60_f32.to_radians());
        turn * Vec3::X + Vec3::Y * (f32::from(index % 2) - 0.5)
    });
    let mut shapes = vec![
        Shape::sphere(0.5),
        Shape::cuboid([1.0; 3]),
        Shape::Box {
            size: Vec3::new(2.0, 1.0, 2.0),
            rounding: 0.2,
        },
        Shape::Capsule {
            radius: 0.5,
            height: 1.0,
        },
        cylinder(1.0, 1.0),
        Shape::Cylinder {
            radius: 1.0,
            height: 1.0,
            rounding: 0.2,
        },
        cone(1.0, 0.7),
        cone(0.7, 1.0),
        cone(1.0, 0.0),
        Shape::Ellipsoid {
            radii: Vec3::new(1.5, 0.5, 1.0),
        },
        Shape::hull(hexagon).unwrap(),
    ];
    shapes.extend(rings());
    shapes
}

/// Simulates `scene` for `seconds`, and returns the bodies' poses in scene space.
fn settled(scene: &Scene, turn: Quat, seconds: f64) -> Vec<Pose> {
    let frame = Pose::new(Vec3::ZERO, turn);
    let mut stage = Stage::new(
        ControllerKind::Walker,
        scene,
        frame,
        Vec3::new(-20.0, 0.0, -20.0),
        Vec3::X,
    );
    stage.run(seconds, idle());
    let to_scene_space = |pose: Pose| {
        Pose::new(
            frame.to_local(pose.position),
            turn.conjugate() * pose.rotation,
        )
    };
    crate::engine::body_poses(&stage)
        .into_iter()
        .map(to_scene_space)
        .collect()
}

/// Drops a row of `shapes` from 0.1 m at each of `distances` along X, and checks that they all
/// stand.
#[track_caller]
fn assert_all_stand(ground: &Scene, shapes: &[Shape], distances: &[f32], turn: Quat) {
    let mut scene = ground.clone();
    for &distance in distances {
        for (index, shape) in shapes.iter().enumerate() {
            scene = scene.body(Body::new(
                shape.clone(),
                Pose::at([distance, 0.6, index as f32 * 8.0]),
                500.0,
            ));
        }
    }
    for (body, pose) in scene.bodies.iter().zip(settled(&scene, turn, 3.0)) {
        println!("{:?} from {}", body.shape.bounds(), body.pose.position);
        assert_about(pose.position.y, 0.5, 0.02);
        // A ball may roll a little.
        if !matches!(body.shape, Shape::Sphere { .. } | Shape::Capsule { .. }) {
            assert_near(pose.position, body.pose.position.with_y(0.5), 0.1);
            assert_near(pose.rotation * Vec3::Y, Vec3::Y, 0.1);
        }
    }
}

#[test]
fn every_shape_rests_on_a_plane_near_its_origin_and_far_from_it() {
    let shapes = standing_shapes();
    for turn in world_turns() {
        assert_all_stand(&flat(), &shapes, &[0.0, 5000.0], turn);
    }
}

#[test]
fn every_shape_rests_on_a_box() {
    let floor = Scene::default()
        .ambient(DOWN)
        .solid(block([-30.0, -2.0, -30.0], [30.0, 0.0, 140.0]));
    assert_all_stand(
        &floor,
        &standing_shapes(),
        &[0.0],
        world_turns().last().unwrap(),
    );
}

#[test]
fn a_cone_that_is_dropped_askew_ends_on_the_plane_and_not_in_it() {
    let mut scene = flat();
    for index in (0..12_u8).map(f32::from) {
        let pose =
            Pose::at([index * 10.0, 2.0, 0.0]).turned([index * 31.0, index * 17.0, index * 53.0]);
        scene = scene.body(Body::new(cone(1.0, 0.7), pose, 50.0));
    }
    for pose in settled(&scene, world_turns().last().unwrap(), 8.0) {
        // The lowest point of a circle lies its radius times the sine of its tilt below its centre.
        let axis = (pose.rotation * Vec3::Y).y;
        let sine = (1.0 - axis * axis).max(0.0).sqrt();
        let lowest = pose.position.y + (-0.5 * axis - sine).min(0.5 * axis - 0.7 * sine);
        assert_about(lowest, 0.0, 0.03);
    }
}

#[test]
fn bodies_rest_on_endless_cuts_blends_and_shells_at_any_distance() {
    let plane_and_ball = || {
        [
            (Shape::Plane, [0.0; 3]),
            (Shape::sphere(2.0), [-10.0, 0.0, 0.0]),
        ]
    };
    let grounds = [
        Solid::new(combined(Operation::Subtract, plane_and_ball(), 0.0)),
        Solid::new(combined(Operation::Union, plane_and_ball(), 1.0)),
        Solid::new(Shape::Plane)
            .shell(2.0)
            .placed(Pose::at([0.0, -2.0, 0.0])),
    ];
    let shapes = [Shape::cuboid([1.0; 3]), cone(1.0, 0.7)];
    for ground in grounds {
        let scene = Scene::default().ambient(DOWN).solid(ground);
        assert_all_stand(
            &scene,
            &shapes,
            &[0.0, 16.4, 104.0, 5000.0],
            world_turns().last().unwrap(),
        );
    }
}

#[test]
fn a_ball_rests_in_a_crater_of_endless_ground_and_in_an_endless_valley() {
    let crater = combined(
        Operation::Subtract,
        [(Shape::Plane, [0.0; 3]), (Shape::sphere(2.0), [0.0; 3])],
        0.0,
    );
    let slopes = [45.0, -45.0]
        .map(|degrees| Part::new(Shape::Plane, Pose::IDENTITY.turned([degrees, 0.0, 0.0])));
    let valley = Combined::new(Operation::Union, slopes, 0.01)
        .unwrap()
        .into();
    for (ground, x, height) in [(crater, 0.0, -1.5), (valley, 1000.0, 0.5 * 2_f32.sqrt())] {
        let ball = Body::new(Shape::sphere(0.5), Pose::at([x, height + 0.3, 0.0]), 5.0);
        let scene = Scene::default()
            .ambient(DOWN)
            .solid(Solid::new(ground))
            .body(ball);
        let poses = settled(&scene, Quat::IDENTITY, 2.0);
        assert_about(poses[0].position.y, height, 0.03);
    }
}

#[test]
fn a_character_and_a_ball_fall_through_a_rings_hole_and_land_on_its_rim() {
    for ring in rings() {
        let ball = Body::new(Shape::sphere(0.25), Pose::at([-1.6, 2.0, 0.0]), 1.0);
        let scene = flat()
            .body(Body::new(ring, Pose::at([0.0, 0.5, 0.0]), 5000.0))
            .body(ball);
        for (x, height) in [(1.5, 0.0), (2.5, 1.0)] {
            let mut stage = stages(WALKER, &scene, [x, 1.5, 0.0], Vec3::X)
                .last()
                .unwrap();
            let character = stage.after(1.5, idle());
            assert_eq!(character.stance, Stance::Grounded);
            assert_near(character.position, [x, height, 0.0], 0.03);
            let ball = crate::engine::body_poses(&stage)[1];
            assert_about(stage.frame.to_local(ball.position).y, 0.25, 0.02);
        }
    }
}

#[test]
fn a_tray_and_a_hollow_box_hold_a_crate_on_their_floors() {
    let outside = || (Shape::cuboid([3.0, 2.0, 3.0]), [0.0; 3]);
    let tray = combined(
        Operation::Subtract,
        [outside(), (Shape::cuboid([2.4, 2.0, 2.4]), [0.0, 0.3, 0.0])],
        0.0,
    );
    let hollow = combined(
        Operation::Subtract,
        [outside(), (Shape::cuboid([2.4, 1.4, 2.4]), [0.0; 3])],
        0.0,
    );
    for container in [tray, hollow] {
        let inner = Body::new(Shape::cuboid([0.5; 3]), Pose::at([0.4, 1.0, 0.2]), 10.0);
        let scene = flat()
            .body(Body::new(container, Pose::at([0.0, 1.0, 0.0]), 200.0))
            .body(inner);
        let poses = settled(&scene, world_turns().last().unwrap(), 2.0);
        assert_near(poses[0].position, [0.0, 1.0, 0.0], 0.03);
        assert_near(poses[1].position, [0.4, 0.3 + 0.25, 0.2], 0.05);
    }
}
