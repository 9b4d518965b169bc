//! Sources and ground are as large as Bevy draws them, under any scale.

use bevy::prelude::*;
use bevy_anydown::anydown::collision::{Collision, Ray};
use bevy_anydown::anydown::shape::{Combined, Operation, Part, Path, PathStyle};
use bevy_anydown::anydown::space::{Aabb, Motion};
use bevy_anydown::anydown::{Area, Layer, Placement, Pose, Scene, Shape, Solid, Source, glam};
use bevy_anydown::*;

use crate::app::{TestApp, headless, headless_with};
use crate::{gravity, home, spawn_level};

#[track_caller]
fn assert_gravity(app: &App, point: [f32; 3], expected: [f32; 3]) {
    let actual = gravity(app, point.into());
    assert!(
        actual.abs_diff_eq(expected.into(), 1e-3),
        "at {point:?}: {actual}"
    );
}

fn shapes() -> Vec<Shape> {
    let ball_and_box = || {
        [
            Part::new(Shape::cuboid([2.0; 3]), Pose::IDENTITY),
            Part::new(Shape::sphere(0.8), Pose::at([1.0, 0.5, 0.0])),
        ]
    };
    vec![
        Shape::sphere(1.0),
        Shape::cuboid([1.0, 2.0, 3.0]),
        Shape::Box {
            size: [2.0; 3].into(),
            rounding: 0.5,
        },
        Shape::Capsule {
            radius: 0.5,
            height: 2.0,
        },
        Shape::Cylinder {
            radius: 1.0,
            height: 1.0,
            rounding: 0.0,
        },
        Shape::Cone {
            radius: 1.0,
            top_radius: 0.3,
            height: 1.5,
        },
        Shape::torus(1.0, 0.4),
        Shape::Ellipsoid {
            radii: [1.0, 0.5, 1.5].into(),
        },
        Shape::Plane,
        Shape::hull([
            [0.0, 0.0, 0.0],
            [2.0, 0.0, 0.0],
            [0.0, 1.0, 0.0],
            [0.0, 0.0, 3.0],
        ])
        .unwrap(),
        Path::new(
            [[0.0, 0.0, 0.0], [1.0, 1.0, 0.0], [1.0, 1.0, 2.0]],
            0.4,
            PathStyle::default().smooth(),
        )
        .unwrap()
        .into(),
        Combined::new(Operation::Union, ball_and_box(), 0.0)
            .unwrap()
            .into(),
        Combined::new(Operation::Subtract, ball_and_box(), 0.0)
            .unwrap()
            .into(),
        Combined::new(Operation::Union, ball_and_box(), 0.4)
            .unwrap()
            .into(),
        Shape::from_fn(Aabb::new([-1.0; 3], [1.0; 3]), |point| point.length() - 1.0),
    ]
}

#[test]
fn every_shape_pulls_and_collides_where_bevy_draws_it_under_any_scale() {
    let scales = [
        [2.0; 3],
        [2.0, 0.5, 2.0],
        [1.5, 0.5, 2.0],
        [2.0, -2.0, 2.0],
        [-1.0, 2.0, 1.0],
    ];
    for shape in shapes() {
        for scale in scales {
            for is_sheared in [false, true] {
                assert_matches_render_mesh(&shape, scale.into(), is_sheared);
            }
        }
    }
}

/// Spawns `shape` as a planet under a scaled parent, and checks that the vertices that Bevy draws
/// lie on its gravity's surface and on its collision. Rotating it within the parent shears it.
fn assert_matches_render_mesh(shape: &Shape, scale: Vec3, is_sheared: bool) {
    /// How far a drawn vertex may be from the scaled surface, in metres.
    const TOLERANCE: f32 = 0.04;
    const SOURCE_OFFSET: Vec3 = Vec3::new(0.5, 0.0, 0.0);

    let rotation = Quat::from_euler(EulerRot::XYZ, 0.3, 0.9, -0.4);
    let mut app = headless();
    let parent = app.spawn(
        Transform::from_xyz(5.0, 0.0, 0.0)
            .with_rotation(rotation)
            .with_scale(scale),
    );
    let mut transform = Transform::from_xyz(0.0, 1.0, 0.0);
    if is_sheared {
        transform.rotation = rotation;
    }
    let source = Source::new("shape", shape.clone()).at(SOURCE_OFFSET);
    let entity = app.spawn((planet(source), transform, ChildOf(parent)));
    app.run_updates(1);

    let global = app.get::<GlobalTransform>(entity);
    let to_world =
        |point: glam::Vec3| to_anydown(global.transform_point(point.to_bevy() + SOURCE_OFFSET));
    let level = app.gravity_world().level();
    let source = &level.scene.sources[0];
    let source_pose = source.placement.at_time(0.0).pose;
    let height = |point| source.shape.distance(source_pose.to_local(point)).distance;
    // The parts of a union are drawn whole, so some of their vertices are buried.
    let is_exposed = |&(&vertex, &normal): &(&glam::Vec3, &glam::Vec3)| {
        vertex.length() < 100.0
            && shape.distance(vertex).distance.abs() < 0.005
            && shape.distance(vertex + normal * 0.1).distance > 0.05
    };
    let mut checked_count = 0;
    for mesh in Solid::new(shape.clone()).surface() {
        let vertices = mesh.positions.iter().zip(&mesh.normals).filter(is_exposed);
        for (&vertex, &normal) in vertices.step_by(mesh.positions.len() / 20 + 1) {
            let on_surface = to_world(vertex);
            let above = to_world(vertex + normal * 0.1);
            let probe = Ray::new(on_surface, [1.0, 0.0, 0.0], 0.0).radius(TOLERANCE);
            let case = format!("{shape:?} at {scale}, sheared: {is_sheared}, vertex {vertex}");
            assert!(height(on_surface).abs() < TOLERANCE, "{case}");
            assert!(height(above) > 0.0, "{case}");
            assert!(level.world.cast(&probe, 0.0).is_some(), "{case}");
            checked_count += 1;
        }
    }
    assert!(checked_count > 0);
}

#[test]
fn a_scaled_level_has_its_heights_areas_and_motion_scaled_and_its_strengths_kept() {
    let scene = Scene::default()
        .ambient([0.0, -1.0, 0.0])
        .planet(home().above([Layer::linear(1.0).until(5.0)]))
        .area(Area::weightless("void", Shape::sphere(1.0)).placed(Pose::at([0.0, 0.0, 12.0])))
        .solid(Solid::new(Shape::sphere(1.0)).placed(
            Placement::at([50.0, 0.0, 0.0]).moving(Motion::default().velocity([1.0, 0.0, 0.0])),
        ));
    let mut app = headless_with(AssetPlugin::default());
    let root = spawn_level(&mut app, scene);
    app.get_mut::<Transform>(root).scale = Vec3::splat(2.0);
    app.run_updates(2);
    assert_gravity(&app, [26.0, 0.0, 0.0], [-7.0, 0.0, 0.0]);
    assert_gravity(&app, [31.0, 0.0, 0.0], [0.0, -1.0, 0.0]);
    assert_gravity(&app, [0.0, 0.0, 25.5], [0.0; 3]);
    let level = app.gravity_world().level();
    let hit = level
        .world
        .cast(&Ray::new([200.0, 0.0, 0.0], [-1.0, 0.0, 0.0], 200.0), 10.0)
        .unwrap();
    assert!((hit.point.x - 122.0).abs() < 1e-3, "{hit:?}");

    app.get_mut::<Transform>(root).scale.y = -2.0;
    app.run_updates(2);
    assert_gravity(&app, [31.0, 0.0, 0.0], [0.0, 1.0, 0.0]);
}

#[test]
fn what_an_uneven_scale_would_deform_is_refused_until_the_scale_is_even() {
    let mut app = headless();
    let spinning = home().moving(Motion::default().spin([10.0, 0.0, 0.0]));
    let entity = app.spawn((
        planet(spinning),
        Transform::from_scale(Vec3::new(1.0, 2.0, 1.0)),
    ));
    for (scale, refusal) in [
        ([1.0, 2.0, 1.0], Some(Refusal::UnevenMotion)),
        ([0.0; 3], Some(Refusal::ZeroScale)),
        ([2.0, 1.0, 1.0], None),
        ([2.0; 3], None),
    ] {
        app.get_mut::<Transform>(entity).scale = scale.into();
        app.run_updates(1);
        assert_eq!(app.gravity_world().refusal(entity), refusal.as_ref());
        assert_gravity(
            &app,
            [50.0, 0.0, 0.0],
            [if refusal.is_some() { 0.0 } else { -10.0 }, 0.0, 0.0],
        );
    }
}

#[test]
fn a_thin_blend_keeps_its_inside_and_outside_under_a_non_uniform_scale() {
    const SCALE: Vec3 = Vec3::new(2.0, 1.0, 1.5);
    /// Points closer than this to the surface, in metres, may be on either side of its triangles.
    const MARGIN: f32 = 0.1;

    let floor = Part::new(Shape::cuboid([20.0, 0.04, 20.0]), Pose::IDENTITY);
    let dome = Part::new(Shape::sphere(2.0), Pose::at([3.0, 0.0, 1.0]));
    for operation in [Operation::Union, Operation::Subtract] {
        let parts = [floor.clone(), dome.clone()];
        let shape = Shape::from(Combined::new(operation, parts, 0.5).unwrap());
        let mut app = headless();
        let source = Source::new("floor", shape.clone());
        app.spawn((planet(source), Transform::from_scale(SCALE)));
        app.run_updates(1);

        let level = app.gravity_world().level();
        let down = Ray::new([-10.0, 1.0, -6.0], [0.0, -1.0, 0.0], 2.0);
        let hit = level.world.cast(&down, 0.0).unwrap();
        assert!((hit.distance - 0.98).abs() < 0.01, "{operation:?}: {hit:?}");

        let scaled = &level.scene.sources[0].shape;
        let steps = || (-12..=12).map(|step| step as f32);
        for x in steps() {
            for y in steps() {
                for z in steps() {
                    let point = Vec3::new(x * 0.9, y * 0.3, z * 0.9);
                    let unscaled = shape.distance(point.to_array()).distance;
                    if unscaled.abs() < MARGIN {
                        continue;
                    }
                    let actual = scaled.distance((point * SCALE).to_array()).distance;
                    assert!(
                        actual * unscaled > 0.0,
                        "{operation:?} at {point}: {actual}, and {unscaled} with no scale"
                    );
                }
            }
        }
    }
}
