use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;

/// An app in which each update is one tick of a sixtieth of a second. `more` adds the plugins that go before anydown's.
pub(crate) fn headless(more: impl FnOnce(&mut App)) -> App {
    let (mut app, tick) = (App::new(), Duration::from_secs(1) / 60);
    more(app.add_plugins((MinimalPlugins, TransformPlugin)));
    app.add_plugins(bevy_anydown::AnydownPlugin)
        .insert_resource(Time::<Fixed>::from_duration(tick))
        .insert_resource(TimeUpdateStrategy::ManualDuration(tick));
    app.finish();
    // With so little to do in a tick, handing systems to threads would be most of the work.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(bevy::ecs::schedule::SingleThreadedExecutor::new());
    }
    // The first update only starts the clock.
    app.update();
    app
}

pub(crate) fn run(app: &mut App, ticks: u32) {
    (0..ticks).for_each(|_| app.update());
}
