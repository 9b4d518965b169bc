//! A headless Bevy app for tests, and shorthands for using it.

use std::time::Duration;

use bevy::ecs::component::Mutable;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_anydown::{AnydownPlugin, GravitySettings, GravityWorld};

const TICKS_PER_SECOND: u32 = 60;

/// Creates an app with no window, in which each update runs exactly one tick.
pub(crate) fn headless() -> App {
    headless_with(())
}

/// Creates a [`headless`] app in which `plugins` are added before anydown's.
pub(crate) fn headless_with<M>(plugins: impl bevy::app::Plugins<M>) -> App {
    let tick = Duration::from_secs(1) / TICKS_PER_SECOND;
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin))
        .add_plugins(plugins)
        .add_plugins(AnydownPlugin)
        .insert_resource(Time::<Fixed>::from_duration(tick))
        .insert_resource(TimeUpdateStrategy::ManualDuration(tick));
    app.finish();
    // With so little to do in a tick, handing systems to threads would be most of the work.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    // The first update only starts the clock.
    app.update();
    app
}

/// Shorthands for tests. Those that take an entity panic if it lacks the component.
pub(crate) trait TestApp {
    fn run_updates(&mut self, count: u32);
    fn spawn(&mut self, bundle: impl Bundle) -> Entity;
    fn get<C: Component>(&self, entity: Entity) -> &C;
    fn get_mut<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C>;
    fn gravity_world(&self) -> &GravityWorld;
    fn set_ambient(&mut self, gravity: Vec3);
}

impl TestApp for App {
    fn run_updates(&mut self, count: u32) {
        for _ in 0..count {
            self.update();
        }
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    #[track_caller]
    fn get<C: Component>(&self, entity: Entity) -> &C {
        self.world().get(entity).unwrap()
    }

    #[track_caller]
    fn get_mut<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).unwrap()
    }

    fn gravity_world(&self) -> &GravityWorld {
        self.world().resource()
    }

    fn set_ambient(&mut self, gravity: Vec3) {
        self.world_mut().resource_mut::<GravitySettings>().ambient = gravity;
    }
}
