//! Ground keeps its identity while other ground comes and goes.

use bevy_anydown::anydown::motion::{Button, Power};

use super::*;

#[test]
fn a_power_stays_on_its_solid_and_ends_with_it() {
    for power in [Power::Tether, Power::Plane] {
        let mut app = with_gravity();
        let behind = Transform::from_xyz(0.0, 0.0, 30.0);
        let mut others = Vec::from_iter((0..3).map(|_| app.spawn((block([4.0; 3]), behind))));
        let wall = app.spawn((
            block([40.0, 40.0, 2.0]),
            Transform::from_xyz(0.0, 0.0, -6.0),
        ));
        others.push(app.spawn((block([4.0; 3]), behind)));
        let actor = app.spawn(Actor::default());
        app.run_updates(1);
        let surface = app.gravity_world().ground_surface(wall).unwrap();
        app.get_mut::<Actor>(actor).input =
            Input::default().aiming(Vec3::NEG_Z).press(power.button());
        for other in others {
            app.run_updates(40);
            app.world_mut().despawn(other);
            app.spawn((
                block([4.0; 3]),
                behind.with_rotation(Quat::from_rotation_x(1.0)),
            ));
        }
        app.get_mut::<Ground>(wall).vert = true;
        app.run_updates(60);
        let state = character(&app, actor);
        assert_eq!(state.powers.active(), Some(power));
        assert_eq!(state.ground.unwrap().surface, surface);
        assert!((state.position.z + 5.0).abs() < 0.01, "{state:?}");
        assert_eq!(app.gravity_world().surface_entity(surface), Some(wall));

        app.world_mut().despawn(wall);
        let newcomer = app.spawn((block([4.0; 3]), behind));
        app.run_updates(2);
        assert_eq!(character(&app, actor).powers.active(), None);
        assert_eq!(app.gravity_world().surface_entity(surface), None);
        assert_ne!(app.gravity_world().ground_surface(newcomer), Some(surface));
    }
}

#[test]
fn a_rider_stays_on_a_platform_that_is_rescaled_while_others_are_despawned() {
    let mut app = with_gravity();
    let other = app.spawn((block([4.0; 3]), Transform::from_xyz(0.0, 50.0, 0.0)));
    let platform = app.spawn((block([4.0, 1.0, 4.0]), Transform::from_xyz(0.0, -0.5, 0.0)));
    let actor = app.spawn(Actor::default());
    app.run_updates(5);
    for tick in 0..60 {
        let mut transform = app.get_mut::<Transform>(platform);
        transform.translation.x += 0.1;
        transform.scale.z += 0.01;
        if tick == 30 {
            app.world_mut().despawn(other);
        }
        app.run_updates(1);
    }
    assert_at(feet(&app, actor), [6.0, 0.0, 0.0], 0.02);
}

#[test]
fn ground_that_an_actor_carries_blocks_others_and_not_itself_or_its_camera() {
    for controller in ON_FOOT {
        let mut app = with_floor();
        let [bare, carrier] =
            [0.0, 20.0].map(|x| app.spawn((walking(controller), Transform::from_xyz(x, 0.0, 0.0))));
        let cameras = [bare, carrier].map(|actor| app.spawn(FollowCamera::new(actor)));
        let shield = Transform::from_xyz(0.0, 1.6, 0.0);
        app.spawn((block([3.0; 3]), shield, ChildOf(carrier)));
        app.run_updates(60);
        app.get_mut::<Actor>(bare).input = Input::default().press(Button::Jump);
        app.get_mut::<Actor>(carrier).input = Input::default().press(Button::Jump);
        app.run_updates(120);
        assert_at(
            feet(&app, carrier) - feet(&app, bare),
            [20.0, 0.0, 0.0],
            0.01,
        );
        let [first, second] = cameras.map(|camera| app.get::<Transform>(camera).translation);
        assert_at(second - first, [20.0, 0.0, 0.0], 0.01);

        let start = Transform::from_translation(feet(&app, carrier) + Vec3::Z * 4.0);
        let other = app.spawn((walking(ControllerKind::Walker), start));
        app.run_updates(90);
        assert_at(
            feet(&app, other) - feet(&app, carrier),
            [0.0, 0.0, 1.8],
            0.02,
        );
    }
}
