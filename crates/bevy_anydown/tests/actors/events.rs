//! Events reach the game as messages and through observers.

use std::time::Duration;

use bevy::time::TimeUpdateStrategy;
use bevy_anydown::anydown::Pose;
use bevy_anydown::anydown::motion::Event as MotionEvent;
use bevy_anydown::anydown::scene::Trigger;

use super::*;

#[derive(Resource, Default)]
struct Received {
    messages: Vec<ActorEvent>,
    observed: Vec<ActorEvent>,
}

fn listen(app: &mut App, actor: Entity) {
    app.init_resource::<Received>().add_systems(
        Update,
        |mut reader: MessageReader<ActorEvent>, mut received: ResMut<Received>| {
            received.messages.extend(reader.read().cloned());
        },
    );
    let observer = |event: On<ActorEvent>, mut received: ResMut<Received>| {
        received.observed.push(event.event().clone());
    };
    app.world_mut().entity_mut(actor).observe(observer);
}

/// Returns the kind, the other entity and the tag of each entry, exit and landing so far.
fn summary(app: &App) -> Vec<(&'static str, Option<Entity>, &str)> {
    let received = app.world().resource::<Received>();
    assert_eq!(received.messages, received.observed);
    let mut summary = Vec::new();
    for message in &received.messages {
        let kind = match message.event {
            MotionEvent::Entered { .. } => "entered",
            MotionEvent::Exited { .. } => "exited",
            MotionEvent::Landed { .. } => "landed",
            _ => continue,
        };
        summary.push((kind, message.other, message.tag.as_str()));
    }
    summary
}

fn trigger(tag: &str, size: [f32; 3]) -> TriggerVolume {
    TriggerVolume(Trigger::new(tag, Shape::cuboid(size), Pose::IDENTITY))
}

#[test]
fn no_event_is_lost_or_repeated_however_many_ticks_a_frame_has() {
    for (controller, frames_per_second) in ON_FOOT
        .into_iter()
        .flat_map(|kind| [(kind, 5), (kind, 240)])
    {
        let mut app = with_gravity();
        let floor = app.spawn(Ground(Solid::new(Shape::Plane).tag("grass")));
        let [high, low] = [("high", 8.0), ("low", 4.0)].map(|(tag, height)| {
            app.spawn((
                trigger(tag, [4.0, 0.1, 4.0]),
                Transform::from_xyz(0.0, height, 0.0),
            ))
        });
        let actor = app.spawn((Actor::new(controller), Transform::from_xyz(0.0, 10.0, 0.0)));
        listen(&mut app, actor);
        let frame = Duration::from_secs(1) / frames_per_second;
        app.insert_resource(TimeUpdateStrategy::ManualDuration(frame));
        app.run_updates(frames_per_second * 2);
        let expected = [
            ("entered", Some(high), "high"),
            ("exited", Some(high), "high"),
            ("entered", Some(low), "low"),
            ("exited", Some(low), "low"),
            ("landed", Some(floor), "grass"),
        ];
        assert_eq!(summary(&app), expected);
    }
}

#[test]
fn a_trigger_is_left_when_it_moves_away_or_is_despawned_and_not_when_another_is() {
    let mut app = with_floor();
    let actor = app.spawn(Actor::default());
    app.run_updates(5);
    listen(&mut app, actor);
    app.world_mut()
        .resource_mut::<Messages<ActorEvent>>()
        .clear();
    let far = Transform::from_xyz(50.0, 0.0, 0.0);
    let before = app.spawn((trigger("before", [2.0; 3]), far));
    let zone = app.spawn(trigger("zone", [2.0; 3]));
    let after = app.spawn((trigger("after", [2.0; 3]), far));
    app.run_updates(2);
    app.world_mut().despawn(before);
    app.world_mut().despawn(after);
    app.run_updates(2);
    app.get_mut::<Transform>(zone).translation.x = 3.0;
    app.run_updates(2);
    app.get_mut::<Transform>(zone).scale.x = 4.0;
    app.run_updates(2);
    app.world_mut().despawn(zone);
    app.run_updates(2);
    let expected = [
        ("entered", Some(zone), "zone"),
        ("exited", Some(zone), "zone"),
        ("entered", Some(zone), "zone"),
        ("exited", Some(zone), ""),
    ];
    assert_eq!(summary(&app), expected);
}
