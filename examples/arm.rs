//! A robot arm: nested transforms, a crew that is inherited, and damage that bubbles from the hand towards the base.
//!
//! `cargo run --example arm`

use std::time::Duration;

use ecs_core::prelude::*;

#[derive(Stage)]
#[stage(rate = 50)]
struct Motion;

#[derive(Component)]
struct Name(&'static str);

/// A rod that starts at the tip of its parent, and is turned from it by `angle`, in degrees.
#[derive(Component)]
#[required(Name, Tip = default)]
struct Segment {
    length: f32,
    angle: f32,
}

/// Where a segment ends in the world, and which way it points.
#[derive(Component, Clone, Copy, Default)]
struct Tip {
    x: f32,
    y: f32,
    angle: f32,
}

/// In degrees a second.
#[derive(Component)]
struct Motor(f32);

/// Who looks after every part that hangs from this one.
#[derive(Component)]
struct Crew(&'static str);

#[derive(Event)]
#[event(bubbles = ChildOf)]
struct Damage(u32);

/// Damage up to this much goes no further.
#[derive(Component)]
#[required(Name)]
struct Damper(u32);

#[derive(Component)]
#[required(Name)]
struct Health(u32);

#[system(stage = Motion)]
fn turn(segment: &mut Segment, motor: &Motor, time: Res<Time>) {
    segment.angle += motor.0 * time.delta_secs();
}

/// `down` visits parents first, so the parent's tip is already that of this frame.
#[system(down = ChildOf)]
fn place(tip: &mut Tip, segment: &Segment, parent: Option<Via<ChildOf, &Tip>>) {
    let start = parent.map_or(Tip::default(), |parent| **parent);
    let angle = start.angle + segment.angle;
    let (sin, cos) = angle.to_radians().sin_cos();
    *tip = Tip { x: start.x + segment.length * cos, y: start.y + segment.length * sin, angle };
}

#[system(stage = Last, down = ChildOf)]
fn report(name: &Name, tip: &Tip, crew: Nearest<ChildOf, &Crew>) {
    println!("The {} ends at {:.1}, {:.1}, in the care of {}.", name.0, tip.x, tip.y, crew.0);
}

#[behaviour]
impl Health {
    #[observer]
    fn suffer(&mut self, damage: &Targeted<Damage>, name: &Name, mut commands: Commands) {
        self.0 = self.0.saturating_sub(damage.0);
        if self.0 > 0 {
            println!("The {} is down to {}.", name.0, self.0);
        } else {
            println!("The {} breaks off.", name.0);
            // Its children go too, but only when the damage has gone the whole way.
            commands.despawn(damage.entity);
        }
    }
}

#[behaviour]
impl Damper {
    #[observer]
    fn absorb(&self, damage: &Targeted<Damage>, name: &Name) {
        if damage.0 <= self.0 {
            println!("The {} absorbs the blow.", name.0);
            damage.stop();
        }
    }
}

fn main() -> Result<(), Error> {
    let mut world = World::new();
    let mut schedule = Schedule::discover(&mut world, module_path!())?;
    debug_assert_eq!(schedule.warnings(), Vec::<String>::new());

    let rod = |name, length, angle| (Name(name), Segment { length, angle });
    let base = world.spawn((rod("base", 1.0, 90.0), Health(100), Crew("Ada")));
    let upper_arm = world.spawn((rod("upper arm", 4.0, -90.0), Motor(30.0), Damper(5), ChildOf(base)));
    let forearm = world.spawn((rod("forearm", 3.0, 0.0), Motor(-30.0), Health(10), Crew("Bob"), ChildOf(upper_arm)));
    let hand = world.spawn((rod("hand", 1.0, 90.0), Health(20), ChildOf(forearm)));

    for blow in [3, 8] {
        schedule.run(&mut world, Duration::from_secs(1))?;
        println!("A blow of {blow} strikes the hand.");
        world.trigger_on(hand, Damage(blow))?;
    }
    schedule.run(&mut world, Duration::from_millis(500))
}
