//! What pulls and what is stood on are as large as Bevy draws them.

use bevy::prelude::*;
use bevy_anydown::anydown::collision::{Collision, Ray};
use bevy_anydown::anydown::shape::{Combined, Operation, Part, Path, PathStyle};
use bevy_anydown::anydown::space::{Aabb, Motion};
use bevy_anydown::anydown::{Area, Layer, Placement, Pose, Scene, Shape, Solid, Source};
use bevy_anydown::*;

use crate::app::{headless, run};
use crate::{gravity, home, with_level};

#[track_caller]
fn assert_pull(app: &App, point: [f32; 3], expected: [f32; 3]) {
    let pull = gravity(app, point.into());
    assert!(
        pull.abs_diff_eq(expected.into(), 1e-3),
        "at {point:?}: {pull}"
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
        Shape::from_fn(Aabb::new([-1.0; 3], [1.0; 3]), |point| point.length() - 1.0),
    ]
}

#[test]
fn every_shape_pulls_and_collides_where_bevy_draws_it_under_any_scale() {
    let turn = Quat::from_euler(EulerRot::XYZ, 0.3, 0.9, -0.4);
    let scales = [
        [2.0; 3],
        [2.0, 0.5, 2.0],
        [1.5, 0.5, 2.0],
        [2.0, -2.0, 2.0],
        [-1.0, 2.0, 1.0],
    ]
    .map(Vec3::from);
    for (shape, scale, is_sheared) in shapes().iter().flat_map(|shape| {
        scales
            .iter()
            .flat_map(move |&scale| [(shape, scale, false), (shape, scale, true)])
    }) {
        let mut app = headless(|_| ());
        let parent = app
            .world_mut()
            .spawn(
                Transform::from_xyz(5.0, 0.0, 0.0)
                    .with_rotation(turn)
                    .with_scale(scale),
            )
            .id();
        let own = Transform::from_xyz(0.0, 1.0, 0.0).with_rotation(if is_sheared {
            turn
        } else {
            Quat::IDENTITY
        });
        let source = Source::new("shape", shape.clone()).at([0.5, 0.0, 0.0]);
        let entity = app
            .world_mut()
            .spawn((planet(source), own, ChildOf(parent)))
            .id();
        run(&mut app, 1);
        let drawn = app.world().get::<GlobalTransform>(entity).unwrap();
        let level = app.world().resource::<GravityWorld>().level();
        let source = &level.scene.sources[0];
        let mut checked = 0;
        for mesh in Solid::new(shape.clone()).surface() {
            // The parts of a union are drawn whole, so some of their vertices are buried.
            let is_exposed =
                |&(&vertex, &normal): &(&anydown::glam::Vec3, &anydown::glam::Vec3)| {
                    vertex.length() < 100.0
                        && shape.distance(vertex).distance.abs() < 0.005
                        && shape.distance(vertex + normal * 0.1).distance > 0.05
                };
            let vertices = mesh.positions.iter().zip(&mesh.normals).filter(is_exposed);
            for (vertex, normal) in vertices.step_by(mesh.positions.len() / 20 + 1) {
                let [on, above] =
                    [0.0, 0.1].map(|height| {
                        to_anydown(drawn.transform_point(
                            (*vertex + *normal * height).to_bevy() + Vec3::X * 0.5,
                        ))
                    });
                let height = |point| {
                    source
                        .shape
                        .distance(source.placement.at_time(0.0).pose.to_local(point))
                        .distance
                };
                let case = format!("{shape:?} at {scale}, sheared: {is_sheared}, vertex {vertex}");
                assert!(height(on).abs() < 0.04, "{case}");
                assert!(height(above) > 0.0, "{case}");
                assert!(
                    level
                        .world
                        .cast(&Ray::new(on, [1.0, 0.0, 0.0], 0.0).radius(0.04), 0.0)
                        .is_some(),
                    "{case}"
                );
                checked += 1;
            }
        }
        assert!(checked > 0);
    }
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
    let mut app = headless(|app| _ = app.add_plugins(AssetPlugin::default()));
    let root = with_level(&mut app, scene);
    app.world_mut().get_mut::<Transform>(root).unwrap().scale = Vec3::splat(2.0);
    run(&mut app, 2);
    assert_pull(&app, [26.0, 0.0, 0.0], [-7.0, 0.0, 0.0]);
    assert_pull(&app, [31.0, 0.0, 0.0], [0.0, -1.0, 0.0]);
    assert_pull(&app, [0.0, 0.0, 25.5], [0.0; 3]);
    let level = app.world().resource::<GravityWorld>().level();
    let hit = level
        .world
        .cast(&Ray::new([200.0, 0.0, 0.0], [-1.0, 0.0, 0.0], 200.0), 10.0)
        .unwrap();
    assert!((hit.point.x - 122.0).abs() < 1e-3, "{hit:?}");

    app.world_mut().get_mut::<Transform>(root).unwrap().scale.y = -2.0;
    run(&mut app, 2);
    assert_pull(&app, [31.0, 0.0, 0.0], [0.0, 1.0, 0.0]);
}

#[test]
fn what_an_uneven_scale_would_deform_is_refused_until_the_scale_is_even() {
    let mut app = headless(|_| ());
    let spinning = home().moving(Motion::default().spin([10.0, 0.0, 0.0]));
    let entity = app
        .world_mut()
        .spawn((
            planet(spinning),
            Transform::from_scale(Vec3::new(1.0, 2.0, 1.0)),
        ))
        .id();
    for (scale, refusal) in [
        ([1.0, 2.0, 1.0], Some(Refusal::UnevenMotion)),
        ([0.0; 3], Some(Refusal::ZeroScale)),
        ([2.0, 1.0, 1.0], None),
        ([2.0; 3], None),
    ] {
        app.world_mut().get_mut::<Transform>(entity).unwrap().scale = scale.into();
        run(&mut app, 1);
        assert_eq!(
            app.world().resource::<GravityWorld>().refusal(entity),
            refusal.as_ref()
        );
        assert_pull(
            &app,
            [50.0, 0.0, 0.0],
            [if refusal.is_some() { 0.0 } else { -10.0 }, 0.0, 0.0],
        );
    }
}
