//! Saving and restoring actors and moving ground.

use bevy_anydown::anydown::motion::Button;

use super::*;

/// Ground that the game moves, as a function of scene time.
#[derive(Component)]
struct Ferry;

fn move_ferry(world: Res<GravityWorld>, mut ferry: Single<&mut Transform, With<Ferry>>) {
    let seconds = (world.time() as f32 - 0.5).max(0.0);
    ferry.translation = Vec3::new(seconds * seconds, -0.5, 0.0);
    ferry.rotation = Quat::from_rotation_y(seconds * 0.5);
}

fn ferry_with_passengers() -> (App, [Entity; 2]) {
    let mut app = with_gravity();
    app.add_systems(FixedUpdate, move_ferry);
    app.spawn((
        Ferry,
        block([40.0, 1.0, 40.0]),
        Transform::from_xyz(0.0, -0.5, 0.0),
    ));
    let actors = [0_u8, 1].map(|index| {
        let start = Transform::from_xyz(f32::from(index) * 0.2, 0.0, f32::from(index) * -2.0);
        app.spawn((Actor::default(), RollbackId(index.into()), start))
    });
    let mut first = app.get_mut::<Actor>(actors[0]);
    first.input = first.input.moving([0.0, 0.6]).turning(40.0);
    (app, actors)
}

/// Plays a second and a half, and returns the bytes of the state after each tick.
fn play(app: &mut App, jumper: Entity) -> Vec<Vec<u8>> {
    let mut states = Vec::new();
    for tick in 0..90 {
        if tick == 40 {
            let mut actor = app.get_mut::<Actor>(jumper);
            actor.input = actor.input.press(Button::Jump);
        }
        app.run_updates(1);
        states.push(Snapshot::save(app.world_mut()).to_bytes());
    }
    states
}

#[test]
fn actors_on_ground_that_the_game_moves_continue_to_the_same_bits() {
    for saved_tick in [0, 10, 60] {
        let (mut app, [jumper, _]) = ferry_with_passengers();
        app.run_updates(saved_tick);
        let bytes = Snapshot::save(app.world_mut()).to_bytes();
        let first = play(&mut app, jumper);
        assert_ne!(first[0], first[89]);
        let snapshot = Snapshot::from_bytes(&bytes).unwrap();
        snapshot.restore(app.world_mut()).unwrap();
        let second = play(&mut app, jumper);
        let difference = first.iter().zip(&second).position(|(a, b)| a != b);
        assert_eq!(difference, None, "saved at tick {saved_tick}");
    }
}

#[test]
fn an_actor_that_is_gone_is_reported_and_is_restored_once_it_has_its_id_again() {
    let (mut app, [_, gone]) = ferry_with_passengers();
    app.run_updates(60);
    let saved = character(&app, gone);
    let snapshot = Snapshot::save(app.world_mut());
    app.world_mut().despawn(gone);
    app.run_updates(10);
    let result = snapshot.restore(app.world_mut());
    assert_eq!(result, Err(SnapshotError::MissingEntities(1)));
    let again = app.spawn((Actor::default(), RollbackId(1)));
    snapshot.restore(app.world_mut()).unwrap();
    assert_eq!(character(&app, again), saved);
}

#[test]
fn truncated_bytes_are_refused() {
    let (mut app, _) = ferry_with_passengers();
    app.run_updates(60);
    let bytes = Snapshot::save(app.world_mut()).to_bytes();
    for length in 0..bytes.len() {
        let error = Snapshot::from_bytes(&bytes[..length]).unwrap_err();
        assert_eq!(error, SnapshotError::Malformed);
    }
}
