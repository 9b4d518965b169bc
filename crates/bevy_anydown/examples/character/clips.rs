//! Plays a model's own clips, which are chosen by their names.

use std::time::Duration;

use bevy::prelude::*;
use bevy_anydown::animation::{ActorAnimator, BoundRig};
use bevy_anydown::anydown::animation::MovementState;

use crate::model::ModelFile;

const CROSSFADE: Duration = Duration::from_millis(150);
/// The speed that a clip of running is taken to have, in m/s.
const RUN_CLIP_SPEED: f32 = 4.5;
/// The slowest that such a clip is played, as a fraction of its own rate.
const MIN_PLAYBACK_RATE: f32 = 0.5;

/// The words to look for in the name of each clip, best first.
const IDLE_WORDS: &[&str] = &["idle", "stand", "survey"];
const RUN_WORDS: &[&str] = &["run", "sprint", "jog", "gallop", "walk"];
const AIR_WORDS: &[&str] = &["fall", "jump_idle", "jump_loop", "jump"];

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (
            choose_clips.run_if(resource_exists::<ModelFile>),
            play_clips,
        )
            .chain(),
    );
}

/// The clips of an actor's model. A state that has none is left to the procedural gait.
#[derive(Component)]
pub(crate) struct Clips {
    idle: Option<AnimationNodeIndex>,
    run: Option<AnimationNodeIndex>,
    air: Option<AnimationNodeIndex>,
}

impl Clips {
    pub(crate) fn of_state(&self, state: MovementState) -> Option<AnimationNodeIndex> {
        match state {
            MovementState::Moving => self.run,
            _ if state.is_in_flight() => self.air,
            _ => self.idle,
        }
    }
}

/// Returns the clip with the shortest name that has the best of `words`.
fn find_clip(gltf: &Gltf, words: &[&str]) -> Option<Handle<AnimationClip>> {
    words.iter().find_map(|word| {
        let clips = gltf.named_animations.iter();
        let matches = clips.filter(|(name, _)| name.to_lowercase().contains(word));
        let (name, clip) = matches.min_by_key(|&(name, _)| (name.len(), name))?;
        info!("playing the clip {name}");
        Some(clip.clone())
    })
}

fn choose_clips(
    actor: Single<Entity, Added<BoundRig>>,
    players: Query<Entity, With<AnimationPlayer>>,
    file: Res<ModelFile>,
    files: Res<Assets<Gltf>>,
    mut graphs: ResMut<Assets<AnimationGraph>>,
    mut commands: Commands,
) {
    let Some(gltf) = files.get(&file.0) else {
        return;
    };
    let mut graph = AnimationGraph::new();
    let mut add = |words| Some(graph.add_clip(find_clip(gltf, words)?, 1.0, graph.root));
    commands.entity(*actor).insert(Clips {
        idle: add(IDLE_WORDS),
        run: add(RUN_WORDS),
        air: add(AIR_WORDS),
    });
    let graph = AnimationGraphHandle(graphs.add(graph));
    for player in &players {
        let transitions = AnimationTransitions::new();
        commands.entity(player).insert((graph.clone(), transitions));
    }
}

fn play_clips(
    character: Single<(&ActorAnimator, &Clips)>,
    mut players: Query<(&mut AnimationPlayer, &mut AnimationTransitions)>,
) {
    let (animator, clips) = *character;
    let parameters = animator.parameters();
    let Some(clip) = clips.of_state(parameters.state) else {
        return;
    };
    for (mut player, mut transitions) in &mut players {
        if transitions.get_main_animation() != Some(clip) {
            transitions.play(&mut player, clip, CROSSFADE).repeat();
        }
        if let Some(run) = clips.run.and_then(|run| player.animation_mut(run)) {
            run.set_speed((parameters.speed / RUN_CLIP_SPEED).max(MIN_PLAYBACK_RATE));
        }
    }
}
