//! A character among rigid bodies, and the body that stands for it in rapier.

mod hull;
mod shield;

use anydown::motion::{
    Character, ControllerKind, Events, Hover, Input, Landing, Settings, Skater, Stance,
    Surroundings, Walker,
};
use anydown::{Invalid, Level, Pose};

use self::hull::Hull;
use self::shield::Shield;
use crate::engine::Engine;
use crate::ragdoll::{GettingUp, Part, Posture, Ragdoll};

#[derive(Clone, Copy, Debug)]
enum Controller {
    Walker(Walker),
    Hover(Hover),
    Skater(Skater),
}

#[derive(Clone, Debug)]
enum StandIn {
    Shield(Shield),
    Hull(Hull),
    Ragdoll(Box<Ragdoll>),
}

/// Who decides what an actor does. Only a game with several machines needs any but the first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Authority {
    /// This world does.
    #[default]
    Own,
    /// Another machine does, and this world runs ahead of it. The actor has no ragdoll, so setting
    /// its character restores all of it.
    Predicted,
    /// You set its character before each tick, and this world only works out its limbs. While it is
    /// down, its pelvis follows this pose, or with none, falls freely.
    Shown(Option<Pose>),
}

/// A character in a [`Physics`](crate::Physics), with its controller and its ragdoll.
#[derive(Clone, Debug)]
pub struct Actor {
    /// Its state. It may be changed between ticks.
    pub character: Character,
    /// What it is asked to do. Presses count on one tick, and the rest holds until it is changed.
    pub input: Input,
    /// The channel on which it asks for gravity.
    pub channel: Option<String>,
    /// Who decides what it does.
    pub authority: Authority,
    controller: Controller,
    /// The controller has changed since the stand-in was made.
    outgrown: bool,
    events: Events,
    stand_in: Option<StandIn>,
    getting_up: Option<Box<GettingUp>>,
}

impl Controller {
    fn new(kind: ControllerKind, settings: Settings) -> Result<Self, Invalid> {
        match kind {
            ControllerKind::Hover => Hover::new(settings).map(Self::Hover),
            ControllerKind::Skater => Skater::new(settings).map(Self::Skater),
            _ => Walker::new(settings).map(Self::Walker),
        }
    }
}

impl Actor {
    pub(crate) fn new(
        kind: ControllerKind,
        settings: Settings,
        character: Character,
    ) -> Result<Self, Invalid> {
        let (controller, input, events) = (
            Controller::new(kind, settings)?,
            Input::default(),
            Events::default(),
        );
        Ok(Self {
            character,
            input,
            channel: None,
            authority: Authority::Own,
            controller,
            outgrown: false,
            events,
            stand_in: None,
            getting_up: None,
        })
    }

    /// What moves it.
    pub fn controller(&self) -> ControllerKind {
        match self.controller {
            Controller::Walker(_) => ControllerKind::Walker,
            Controller::Hover(_) => ControllerKind::Hover,
            Controller::Skater(_) => ControllerKind::Skater,
        }
    }

    /// Its controller's tuning.
    pub fn settings(&self) -> &Settings {
        match &self.controller {
            Controller::Walker(walker) => walker.settings(),
            Controller::Hover(hover) => hover.settings(),
            Controller::Skater(skater) => skater.settings(),
        }
    }

    /// Changes its controller or its tuning, keeping its place, its velocity and its power.
    ///
    /// # Errors
    /// If a setting has no meaning. The actor is then unchanged.
    pub fn set_controller(
        &mut self,
        kind: ControllerKind,
        settings: Settings,
    ) -> Result<(), Invalid> {
        self.controller = Controller::new(kind, settings)?;
        self.outgrown = self.character.stance != Stance::Ragdoll;
        Ok(())
    }

    /// What happened to it in the last tick.
    pub fn events(&self) -> &Events {
        &self.events
    }

    /// Where to draw each part, in the world. `animated` is your own pose for it, with the feet at
    /// the origin and facing −Z. The ragdoll replaces that, and fades into it after getting up.
    pub fn posture(&self, animated: &Posture) -> Posture {
        let standing = animated.placed(&self.pose());
        match (&self.stand_in, &self.getting_up) {
            (Some(StandIn::Ragdoll(ragdoll)), _) => ragdoll.posture(),
            (_, Some(getting_up)) => getting_up.posture(self.character.position, &standing),
            _ => standing,
        }
    }

    /// How much of its posture is the ragdoll's: one while it is down, and zero once it is up.
    pub fn limpness(&self) -> f32 {
        match (&self.stand_in, &self.getting_up) {
            (Some(StandIn::Ragdoll(_)), _) => 1.0,
            (_, getting_up) => getting_up
                .as_ref()
                .map_or(0.0, |getting_up| getting_up.limpness()),
        }
    }

    /// Its ragdoll's pelvis, if it has one: what another machine needs for [`Authority::Shown`].
    pub fn pelvis(&self) -> Option<Pose> {
        let Some(StandIn::Ragdoll(ragdoll)) = &self.stand_in else {
            return None;
        };
        Some(ragdoll.posture()[Part::Pelvis])
    }

    fn pose(&self) -> Pose {
        Pose {
            position: self.character.position,
            rotation: self.character.rotation(),
        }
    }

    pub(crate) fn forget_events(&mut self) {
        self.events = Events::default();
    }

    pub(crate) fn predict_landing(
        &self,
        around: &Surroundings<'_>,
        seconds: f32,
    ) -> Option<Landing> {
        let (character, around) = (&self.character, around.channel(self.channel.as_deref()));
        match self.controller {
            Controller::Skater(skater) => {
                skater.predict_landing(character, &self.input, &around, seconds)
            }
            // In the air, a hovering body flies as a walker does.
            _ => Walker::new(*self.settings()).ok()?.predict_landing(
                character,
                &self.input,
                &around,
                seconds,
            ),
        }
    }

    pub(crate) fn leave(&mut self, engine: &mut Engine) {
        let bodies = match self.stand_in.take() {
            Some(StandIn::Shield(shield)) => vec![shield.body],
            Some(StandIn::Hull(hull)) => vec![hull.body],
            Some(StandIn::Ragdoll(ragdoll)) => ragdoll.bodies.to_vec(),
            None => Vec::new(),
        };
        for body in bodies {
            engine.world.remove_body(body);
        }
    }

    /// Gives it the stand-in that its stance and its controller call for.
    pub(crate) fn change_stand_in(&mut self, engine: &mut Engine, level: &Level) {
        let is_down = self.character.stance == Stance::Ragdoll;
        let is_limp = is_down && self.authority != Authority::Predicted;
        let floats = !is_down
            && matches!(self.controller, Controller::Hover(_))
            && !matches!(self.authority, Authority::Shown(_));
        let fits = match self.stand_in {
            Some(StandIn::Ragdoll(_)) => is_limp,
            Some(StandIn::Hull(_)) => floats,
            Some(StandIn::Shield(_)) => !is_limp && !floats,
            None => false,
        };
        if fits && !self.outgrown {
            return;
        }
        if let Some(StandIn::Ragdoll(ragdoll)) = &self.stand_in {
            self.getting_up = Some(Box::new(GettingUp::new(
                &ragdoll.posture(),
                self.character.position,
            )));
        }
        let (settings, upright) = (*self.settings(), Posture::standing(self.settings().height));
        let posture = self.posture(&upright);
        self.leave(engine);
        self.outgrown = false;
        if is_limp || floats {
            engine.lay_ground(level);
        }
        self.stand_in = Some(match self.controller {
            _ if is_limp => {
                self.getting_up = None;
                StandIn::Ragdoll(Box::new(Ragdoll::new(
                    engine,
                    level,
                    &posture,
                    &self.character,
                    &settings,
                )))
            }
            Controller::Hover(hover) if floats => {
                StandIn::Hull(Hull::new(engine, &hover, &self.pose()))
            }
            _ => StandIn::Shield(Shield::new(engine, &settings, &self.pose())),
        });
    }

    pub(crate) fn before_step(&mut self, engine: &mut Engine, level: &Level, dt: f64) {
        self.change_stand_in(engine, level);
        if let Authority::Shown(pelvis) = self.authority {
            if let Some(StandIn::Ragdoll(ragdoll)) = &mut self.stand_in {
                ragdoll.lead(engine, self.character.gravity, pelvis);
            }
            return;
        }
        let settings = *self.settings();
        let Self {
            character,
            input,
            events,
            ..
        } = self;
        match (&mut self.stand_in, self.controller) {
            (Some(StandIn::Ragdoll(ragdoll)), _) => ragdoll.before_step(engine, character),
            (Some(StandIn::Hull(hull)), Controller::Hover(hover)) => {
                let collision = engine.collision(level);
                let around = Surroundings::new(&level.field, &collision, engine.now, dt)
                    .channel(self.channel.as_deref());
                if let Some(thrust) = hover.thrust(character, input, &around) {
                    events.extend(&*thrust.events);
                    hull.before_step(engine, &thrust, dt as f32);
                }
            }
            (Some(StandIn::Shield(shield)), _) => {
                events.extend(&shield.before_step(engine, character, &settings, input, dt as f32))
            }
            _ => {}
        }
        // A blow that knocks it down takes effect within this step.
        let is_struck = self.character.stance == Stance::Ragdoll
            && matches!(self.stand_in, Some(StandIn::Shield(_)));
        if is_struck && self.authority == Authority::Own {
            self.before_step(engine, level, dt);
        }
    }

    pub(crate) fn after_step(&mut self, engine: &Engine, around: &Surroundings<'_>) {
        let (settings, around) = (*self.settings(), around.channel(self.channel.as_deref()));
        let Self {
            character,
            input,
            events,
            ..
        } = self;
        let is_shown = matches!(self.authority, Authority::Shown(_));
        match (&mut self.stand_in, self.controller) {
            (Some(StandIn::Ragdoll(ragdoll)), _) if is_shown => ragdoll.read_posture(engine),
            _ if is_shown => {}
            (Some(StandIn::Ragdoll(ragdoll)), _) => {
                events.extend(&*ragdoll.after_step(engine, character, &settings, input, &around));
            }
            (Some(StandIn::Hull(hull)), Controller::Hover(hover)) => {
                hull.after_step(engine, &hover, character, &settings, &around, events)
            }
            (_, Controller::Skater(skater)) => {
                events.extend(&*skater.step(character, input, &around))
            }
            (_, Controller::Walker(walker)) => {
                events.extend(&*walker.step(character, input, &around))
            }
            // One who is down with no ragdoll lies as a walker would.
            (_, Controller::Hover(_)) => events.extend(
                &*Walker::new(settings)
                    .unwrap_or_default()
                    .step(character, input, &around),
            ),
        }
        *input = input.continued();
    }

    /// Falls, or begins or goes on getting up, after a step of `dt` seconds.
    pub(crate) fn settle(&mut self, engine: &mut Engine, level: &Level, dt: f64) {
        self.getting_up = self
            .getting_up
            .take()
            .and_then(|mut rise| rise.advance(dt as f32).then_some(rise));
        self.change_stand_in(engine, level);
    }
}
