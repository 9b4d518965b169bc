//! A ship that is teleported with everything aboard.

use anydown::ballistics::Projectile;
use anydown::glam::{Quat, Vec3};
use anydown::motion::{
    Button, CameraRig, CameraSettings, Character, ControllerKind, Input, Settings, Stance,
};
use anydown::space::{FrameId, Moving};
use anydown::{Level, Pose};
use anydown_rapier::{ActorId, Physics};

use crate::cabin::{CRUISING, MANOEUVRING, STILL, cabin, cargo};
use crate::stage::EVERY;
use crate::support::{assert_about, assert_near, in_cube, random, rotation, scene};

const FEET: Vec3 = Vec3::new(-2.0, 0.0, 3.0);

struct Voyage {
    level: Level,
    physics: Physics,
    actor: ActorId,
    camera: CameraRig,
    /// The camera's last pose, in the ship.
    view: Pose,
    bolt: Projectile,
    rate: u32,
    tick: u32,
}

impl Voyage {
    /// Returns a voyage at each tick rate, with a frame named `ship` first in the scene.
    fn each(text: &str, controller: ControllerKind) -> [Self; 3] {
        [30, 60, 240].map(|rate| {
            let level = Level::new(scene(text)).unwrap();
            let mut physics = Physics::new(&level);
            let character = Character::new(FEET, Vec3::NEG_Z);
            let actor = physics.add_actor(controller, Settings::default(), character);
            let mut camera = CameraSettings::default();
            camera.distance = 3.0;
            camera.lag = 0.1;
            Self {
                level,
                physics,
                actor: actor.unwrap(),
                camera: CameraRig::new(camera).unwrap(),
                view: Pose::IDENTITY,
                bolt: Projectile::new([500.0; 3], Vec3::ZERO),
                rate,
                tick: 0,
            }
        })
    }

    fn time(&self) -> f64 {
        f64::from(self.tick) / f64::from(self.rate)
    }

    fn ship(&self) -> Moving {
        self.level.scene.frames[0].placement.at_time(self.time())
    }

    fn character(&self) -> &Character {
        &self.physics[self.actor].character
    }

    fn feet(&self) -> Vec3 {
        self.ship().pose.to_local(self.character().position)
    }

    fn cargo(&self, index: usize) -> Moving {
        self.ship().to_local(&self.physics.body(index).unwrap())
    }

    fn run(&mut self, seconds: f32) {
        let dt = f64::from(self.rate).recip();
        for _ in 0..(seconds * self.rate as f32).round() as u32 {
            let time = self.time();
            self.physics.step(&self.level, time, dt);
            self.bolt.step(&self.level.surroundings(time, dt));
            self.tick += 1;
            let actor = &self.physics[self.actor];
            let frame = self.level.surroundings(time + dt, dt);
            let view = self
                .camera
                .follow(&actor.character, actor.settings(), &frame);
            self.view = self.ship().to_local(&Moving::still(view)).pose;
        }
    }

    /// Warps the ship up to 900 m away along each axis, turned at random, and with new velocities.
    fn warp(&mut self) {
        println!(
            "{:?} at {} Hz",
            self.physics[self.actor].controller(),
            self.rate
        );
        let mut random = random(u64::from(self.rate + self.tick));
        let to = Moving {
            pose: Pose::new(in_cube(&mut random, 900.0), rotation(&mut random)),
            velocity: in_cube(&mut random, 100.0),
            spin: in_cube(&mut random, 0.3),
        };
        self.warp_to(to);
    }

    fn warp_to(&mut self, to: Moving) {
        let time = self.time();
        let ship = FrameId::named("ship");
        let result = (self.physics).warp_frame(&mut self.level, ship, to, time, |warp, aboard| {
            warp.carry_projectile(&mut self.bolt);
            if aboard.contains(&self.actor) {
                self.camera.transfer(warp.transfer());
            }
        });
        result.unwrap();
        assert_near(self.ship().pose.position, to.pose.position, 1e-3);
    }
}

#[test]
fn a_warp_in_mid_jump_changes_nothing_aboard_and_takes_nothing_else() {
    let stack = cargo([2.0, 0.5, -4.0], "") + &cargo([2.0, 1.5, -4.0], "");
    let outside = "[[body]]\nshape = { type = 'sphere', radius = 1 }\nposition = [30, 0, 0]\n";
    for motion in [STILL, CRUISING, MANOEUVRING] {
        let text = cabin(motion) + &stack + outside;
        for mut voyage in EVERY.iter().flat_map(|&kind| Voyage::each(&text, kind)) {
            voyage.run(2.0);
            let resting_view = voyage.view;
            let ship = voyage.ship();
            let muzzle = ship.pose.to_world([0.0, 1.0, 6.0].into());
            let shot = ship.pose.rotation * Vec3::new(0.0, 4.0, -10.0);
            voyage.bolt = Projectile::new(muzzle, ship.velocity_at(muzzle) + shot);
            voyage.physics[voyage.actor].input = Input::default().press(Button::Jump);
            voyage.run(0.2);
            voyage.warp();

            // With g = 10, the jump at 5 m/s is at its apex, and the bolt is on its parabola.
            voyage.run(0.3);
            assert_near(voyage.feet(), FEET + Vec3::Y * 1.25, 0.05);
            let bolt = voyage.ship().pose.to_local(voyage.bolt.position);
            assert_near(bolt, [0.0, 1.75, 1.0], 0.01);
            voyage.run(1.5);
            voyage.warp();
            voyage.run(0.1);
            assert_near(voyage.feet(), FEET, 0.05);
            assert_eq!(voyage.character().stance, Stance::Grounded);
            assert_near(voyage.view.position, resting_view.position, 0.06);
            assert!(voyage.view.rotation.angle_between(resting_view.rotation) < 0.01);
            assert_near(voyage.cargo(1).pose.position, [2.0, 1.5, -4.0], 0.03);
            assert!(voyage.cargo(1).velocity.length() < 0.05);
            let bystander = voyage.physics.body(2).unwrap();
            assert_eq!(bystander, Moving::still(Pose::at([30.0, 0.0, 0.0])));
        }
    }
}

#[test]
fn a_ragdoll_lies_through_a_warp_unhurt_and_gets_up_there() {
    for mut voyage in Voyage::each(&cabin(CRUISING), ControllerKind::Walker) {
        voyage.run(0.2);
        voyage.physics[voyage.actor].character.hit(0.0, 4.0);
        voyage.run(0.3);
        voyage.warp();
        voyage.run(2.7);
        let lying = voyage.feet();
        assert_near(lying, FEET, 1.5);
        voyage.warp();
        voyage.run(0.5);
        assert_near(voyage.feet(), lying, 0.05);
        voyage.run(1.5);
        assert_eq!(voyage.character().stance, Stance::Grounded);
        assert_about(voyage.character().health, 100.0, 1e-6);
    }
}

#[test]
fn a_platform_with_no_gravity_of_its_own_takes_what_is_on_it() {
    let text = "ambient = [0, -10, 0]\n[[frame]]\nname = 'ship'\n\
        [[solid]]\nparent = 'ship'\nshape = { type = 'box', size = [10, 1, 10] }\nposition = [0, -0.5, 0]\n\
        [[solid]]\nshape = 'plane'\nposition = [0, -5, 0]\n"
        .to_owned()
        + &cargo([2.0, 0.5, 0.0], "")
        + &cargo([2.0, 1.5, 0.0], "")
        + &cargo([0.0, -4.5, 0.0], "");
    for mut voyage in Voyage::each(&text, ControllerKind::Hover) {
        voyage.run(1.5);
        let pose = Pose::new([200.0, 20.0, 0.0], Quat::from_rotation_y(2.0));
        voyage.warp_to(Moving::still(pose));
        voyage.run(0.5);
        assert_near(voyage.feet(), FEET, 0.02);
        assert_near(voyage.cargo(1).pose.position, [2.0, 1.5, 0.0], 0.02);
        let beneath = voyage.physics.body(2).unwrap().pose.position;
        assert_near(beneath, [0.0, -4.5, 0.0], 0.02);
    }
}
