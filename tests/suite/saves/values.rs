//! Every kind of value comes back to the bit, in every format.

use std::collections::BTreeMap;
use std::fmt::Debug;

use super::*;

#[derive(Component, Serialize, Deserialize)]
struct Boxed<T>(T);

macro_rules! comes_back {
    ($($Type:ty = $value:expr;)*) => {$({
        register_component!(Boxed<$Type>);
        for format in FORMATS {
            let value: $Type = $value;
            assert_eq!(format!("{value:?}"), format!("{:?}", trip::<$Type>($value, format)), "{format:?}");
        }
    })*};
}

fn trip<T: Debug + Send + Sync + 'static>(value: T, format: Format) -> T {
    let mut world = World::new();
    let entity = world.spawn(Boxed(value));
    let bytes = saved(&world, format);
    assert!(format != Format::Json || serde_json::from_slice::<serde::de::IgnoredAny>(&bytes).is_ok());
    loaded(&bytes, format).remove::<Boxed<T>>(entity).unwrap().0
}

#[derive(Debug, Serialize, Deserialize)]
enum Awkward {
    None,
    Some(u8),
    #[serde(rename = "two words")]
    Spaced(u8),
    #[serde(rename = "inf")]
    Endless,
    Empty(),
    Fieldless {},
    Single((u8,)),
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Tagged {
    Full { at: Entity, inner: Vec<Awkward>, maybe: Option<Option<u8>>, letter: char },
    Bare,
}

#[derive(Debug, Serialize, Deserialize)]
struct Sparse {
    #[serde(default, skip_serializing_if = "Option::is_none", alias = "old")]
    first: Option<u8>,
    #[serde(rename = "2nd")]
    second: u8,
    #[serde(skip_deserializing)]
    derived: u8,
}

#[derive(Debug, Serialize, Deserialize)]
struct Flattened<T> {
    #[serde(flatten)]
    inner: Wrapped<T>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Wrapped<T> {
    value: T,
}

#[test]
fn awkward_values_come_back() {
    use Awkward::{Empty, Endless, Fieldless, Single, Spaced};
    let awkward = || vec![Awkward::None, Awkward::Some(1), Spaced(2), Endless, Empty(), Fieldless {}, Single((3,))];
    comes_back! {
        Vec<Option<Option<()>>> = vec![None, Some(None), Some(Some(()))];
        Vec<Option<Awkward>> = awkward().into_iter().map(Some).collect();
        (u128, i128, u64, i64, usize) = (u128::MAX, i128::MIN, u64::MAX, i64::MIN, 7);
        (String, char, (), [u8; 0], (u8,)) = ("\r\n\0\u{feff}\u{2028}\"'\\é😀".into(), '\0', (), [], (1,));
        BTreeMap<(u8, u8), Entity> = [((1, 2), Entity::DANGLING)].into();
        BTreeMap<Entity, bool> = [(Entity::from_bits(5 << 32 | 2).unwrap(), true)].into();
        Vec<BTreeMap<String, String>> = ["$some", "$float", ""].map(|key| [(key.into(), "inf".into())].into()).into();
        BTreeMap<Option<u8>, u8> = [(None, 1), (Some(1), 2)].into();
        (BTreeMap<bool, u8>, BTreeMap<char, u8>) = ( [(true, 1)].into(), [('a', 1)].into());
        [Tagged; 2] = [Tagged::Full { at: Entity::DANGLING, inner: awkward(), maybe: Some(None), letter: 'x' }, Tagged::Bare];
        [Sparse; 2] = [None, Some(1)].map(|first| Sparse { first, second: 2, derived: 0 });
        (std::net::IpAddr, std::path::PathBuf, std::ffi::CString) = ([1, 2, 3, 4].into(), "a/b".into(), c"hi".into());
    }
}

#[test]
fn a_field_that_is_written_and_not_read_may_stand_any_number_of_times() {
    comes_back! {
        Vec<Sparse> = (0..=255).map(|second| Sparse { first: None, second, derived: 0 }).collect();
    }
}

#[test]
fn keys_that_json_quotes_come_back_under_flatten() {
    type Keyed = (BTreeMap<u32, f32>, BTreeMap<i8, u8>, BTreeMap<bool, u8>);
    comes_back! {
        Flattened<Keyed> = Flattened { inner: Wrapped { value: ([(1, 2.0)].into(), [(-1, 2)].into(), [(true, 3)].into()) } };
        Flattened<BTreeMap<String, u8>> = Flattened { inner: Wrapped { value: [("1".into(), 2)].into() } };
    }
}

#[test]
fn floats_keep_their_bits() {
    type Floats = (Vec<f32>, Vec<f64>);
    register_component!(Boxed<Floats>, Boxed<Flattened<Floats>>);
    let spread = (0..2_000_u64).map(|step| step.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let singles = [
        f32::INFINITY,
        f32::NEG_INFINITY,
        f32::NAN,
        -f32::NAN,
        -0.0,
        7.038531e-26,
        f32::from_bits(0x7f80_0001),
        f32::from_bits(1),
    ];
    let doubles = [
        f64::INFINITY,
        f64::NEG_INFINITY,
        f64::NAN,
        -f64::NAN,
        -0.0,
        f64::from_bits(0x7ff0_0000_0000_0001),
        5e-324,
        1e22,
    ];
    let floats: Floats = (
        spread.clone().map(|bits| f32::from_bits(bits as u32)).chain(singles).collect(),
        spread.map(f64::from_bits).chain(doubles).collect(),
    );
    let bits = |(singles, doubles): &Floats| {
        (singles.iter().map(|value| u64::from(value.to_bits())).chain(doubles.iter().map(|value| value.to_bits())))
            .collect::<Vec<_>>()
    };
    for format in FORMATS {
        assert_eq!(bits(&trip(floats.clone(), format)), bits(&floats));
        assert_eq!(
            bits(&trip(Flattened { inner: Wrapped { value: floats.clone() } }, format).inner.value),
            bits(&floats)
        );
    }
}

#[test]
fn whatever_is_deep_enough_to_save_loads() {
    #[derive(Component, Serialize, Deserialize)]
    enum Nest {
        End,
        In(BTreeMap<(), Nest>),
    }
    for format in FORMATS {
        let deepest = (0..).map_while(|depth| {
            let (mut world, mut bytes) = (World::new(), Vec::new());
            world.spawn(Nest::End);
            world.spawn((0..depth).fold(Nest::End, |inner, _| Nest::In([((), inner)].into())));
            world.save(&mut bytes, format).ok().map(|()| loaded(&bytes, format).len())
        });
        assert_eq!(deepest.count(), 34);
    }
}

#[test]
fn an_entity_works_with_other_formats() {
    let entity = World::new().spawn(());
    assert_eq!(serde_json::from_str::<Entity>(&serde_json::to_string(&entity).unwrap()).unwrap(), entity);
    assert_eq!(ron::from_str::<Entity>(&ron::to_string(&entity).unwrap()).unwrap(), entity);
    let keyed = BTreeMap::from([(entity, 1)]);
    assert_eq!(serde_json::from_str::<BTreeMap<Entity, u8>>(&serde_json::to_string(&keyed).unwrap()).unwrap(), keyed);
    assert!(serde_json::from_str::<Entity>("0").is_err());
}
