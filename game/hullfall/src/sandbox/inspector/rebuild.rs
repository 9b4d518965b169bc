//! Builds a level from an edited scene on another thread, reusing the geometry that has not changed.
//!
//! One build runs at a time. Of the edits that are made meanwhile, only the newest scene is built next.

use std::sync::Arc;
use std::thread::JoinHandle;

use anydown::formats::{Loaded, Problem};
use anydown::{Invalid, Level};
use bevy_anydown::CurrentLevel;
use hullfall_net::World;

/// The result of a build.
pub(super) struct BuiltLevel {
    pub(super) world: World,
    /// The level to draw from now on, if the geometry has changed.
    pub(super) level_to_draw: Option<CurrentLevel>,
}

/// The geometry that has changed since the last build started.
#[derive(Default)]
struct DirtyGeometry {
    /// Whether all of it must be taken to have changed.
    all: bool,
    /// The names of the sources whose solids have changed.
    sources: Vec<String>,
}

#[derive(Default)]
pub(super) struct Rebuilder {
    /// The scene that is waiting to be built.
    queued: Option<Loaded>,
    dirty: DirtyGeometry,
    thread: Option<JoinHandle<Result<BuiltLevel, Problem>>>,
    /// The last level that the game accepted, which the next build reuses.
    last_level: Option<Arc<Level>>,
}

impl Rebuilder {
    pub(super) fn queue(&mut self, loaded: Loaded) {
        self.queued = Some(loaded);
    }

    /// Notes that the solid of the source with this name has changed.
    pub(super) fn mark_dirty(&mut self, source: &str) {
        self.dirty.sources.push(source.to_owned());
    }

    pub(super) fn mark_all_dirty(&mut self) {
        self.dirty.all = true;
    }

    pub(super) fn set_last_level(&mut self, level: Arc<Level>) {
        self.last_level = Some(level);
    }

    /// Abandons the queued scene and the running build, and builds on `level` from now on.
    pub(super) fn restart_from(&mut self, level: Arc<Level>) {
        self.last_level = Some(level);
        self.queued = None;
        self.thread = None;
    }

    /// Returns the result of the running build, once it has finished.
    pub(super) fn take_finished(&mut self) -> Option<Result<BuiltLevel, Problem>> {
        let thread = self.thread.take_if(|thread| thread.is_finished())?;
        thread.join().ok()
    }

    /// Starts building the queued scene, unless a build is running. The first build reuses `playing`.
    pub(super) fn start_next(&mut self, playing: &Arc<Level>) {
        if self.thread.is_none()
            && let Some(loaded) = self.queued.take()
        {
            let old = self.last_level.as_ref().unwrap_or(playing).clone();
            let dirty = std::mem::take(&mut self.dirty);
            self.thread = Some(std::thread::spawn(move || build(&old, loaded, &dirty)));
        }
    }
}

/// Builds a level, keeping what it can of `old`, because a cut or a blend is slow to mesh again.
fn build(old: &Level, loaded: Loaded, dirty: &DirtyGeometry) -> Result<BuiltLevel, Problem> {
    let Loaded {
        mut scene, bundle, ..
    } = loaded;
    let to_problem = |invalid: Invalid| Problem::new(bundle.name(), invalid.cause(), invalid.fix());
    if !dirty.all && dirty.sources.is_empty() {
        let mut level = old.clone();
        level.field = scene.field().map_err(to_problem)?;
        level.scene.sources = scene.sources;
        return Ok(BuiltLevel {
            world: World::new(level.into(), bundle)?,
            level_to_draw: None,
        });
    }
    if !dirty.all {
        for (solid, old_solid) in scene.solids.iter_mut().zip(&old.scene.solids) {
            if solid.name == old_solid.name
                && !dirty.sources.contains(&solid.name)
                && solid.shape.bounds() == old_solid.shape.bounds()
            {
                solid.shape = old_solid.shape.clone();
            }
        }
    }
    let level = CurrentLevel::new(scene).map_err(to_problem)?;
    Ok(BuiltLevel {
        world: World::new(level.level().clone(), bundle)?,
        level_to_draw: Some(level),
    })
}
