//! A plugin in a crate of its own. Nothing names its systems: they are found by discovery.

pub mod rain;

use ecs_core::prelude::*;

#[derive(Resource, Default)]
pub struct Diary(pub Vec<&'static str>);

#[derive(SystemSet)]
pub struct Weather;

pub struct WeatherPlugin;

impl Plugin for WeatherPlugin {
    fn build(&self, builder: ScheduleBuilder, world: &mut World) -> ScheduleBuilder {
        world.insert_resource(Diary::default());
        builder.discover(module_path!())
    }
}

#[derive(Component)]
pub struct Cloud;

mod sky {
    use super::*;

    #[system(set = Weather)]
    fn wind(mut diary: ResMut<Diary>) {
        diary.0.push("wind");
    }

    #[behaviour(set = Weather)]
    impl Cloud {
        fn on_added(&self, mut diary: ResMut<Diary>) {
            diary.0.push("cloud");
        }

        fn on_update(&self, mut diary: ResMut<Diary>) {
            diary.0.push("rain");
        }
    }
}
