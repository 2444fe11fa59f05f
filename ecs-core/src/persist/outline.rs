//! What a save of a world will hold, in any format. Making it checks that all can be written and loaded again.

use ecs_format::Fault;

use super::header::Header;
use super::resources::{Lasting, ResourceRegistration, lasting_resources};
use crate::component::codec::Codec;
use crate::component::transients::RestoredComponents;
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::util::erased::ErasedSlice;
use crate::world::by_id::TableView;
use crate::world::state::World;

/// Values of one type.
#[derive(Clone, Copy)]
pub(super) struct Column<'a> {
    pub(super) name: &'static str,
    pub(super) codec: Codec,
    pub(super) values: ErasedSlice<'a>,
}

impl Column<'_> {
    pub(super) fn cannot_write(&self, fault: Fault) -> Error {
        Error::cannot_write(self.name, fault)
    }
}

pub(super) struct Outline<'a> {
    pub(super) header: Header,
    /// For each of the header's tables, its entities, and if there are any, its columns.
    pub(super) tables: Vec<(&'a [Entity], Vec<Column<'a>>)>,
    /// The resources, and the states that are about to be entered.
    pub(super) resources: [Vec<Column<'a>>; 2],
}

impl<'a> Outline<'a> {
    pub(super) fn of(world: &'a World) -> Result<Self, Error> {
        let mut outline = Self { header: Header::of(world), tables: Vec::new(), resources: Default::default() };
        for table in world.tables().filter(|&table| !table.entities().is_empty() || comes_back_whole(table)) {
            let mut lasting: Vec<_> = table.columns().filter(|(info, _)| !info.is_transient()).collect();
            lasting.sort_by_key(|(info, _)| info.label());
            outline.header.tables.push(lasting.iter().map(|(info, _)| info.label().to_owned()).collect());
            lasting.retain(|_| !table.entities().is_empty());
            RestoredComponents::of(&lasting.iter().map(|(info, _)| *info).collect::<Vec<_>>(), &[])?;
            let mut columns = Vec::new();
            for (info, values) in lasting {
                let version = info.declaration.save_options.version;
                outline.header.versions.extend((version != 1).then(|| (info.label().to_owned(), version)));
                columns.push(Column { name: info.label(), codec: info.codec()?, values });
            }
            outline.tables.push((table.entities(), columns));
        }
        for resource in lasting_resources(world) {
            let Lasting { kind, is_next, value } = resource?;
            let (name, version) = (ResourceRegistration::all().label(kind), (kind.info)().save_options.version);
            outline.header.resource_versions.extend((version != 1).then(|| (name.to_owned(), version)));
            outline.resources[usize::from(is_next)].push(Column {
                name,
                codec: kind.traits.codec(name)?,
                values: value,
            });
        }
        outline.resources[0].sort_by_key(|column| column.name);
        Ok(outline)
    }

    /// Gives `trip` the first value of each column, to write and read again. A save that cannot be loaded is
    /// worse than none, and a `Deserialize` that does not match its `Serialize` shows so at once.
    pub(super) fn try_out(&self, trip: impl Fn(Codec, ErasedSlice<'_>) -> Result<(), Fault>) -> Result<(), Error> {
        let mut columns = self.tables.iter().flat_map(|(_, columns)| columns).chain(self.resources.iter().flatten());
        columns
            .try_for_each(|column| trip(column.codec, column.values.row(0)).map_err(|fault| column.cannot_write(fault)))
    }
}

/// Whether a load would give the table its transient components again. If not, it would pass for another
/// table, and change that one's place in the order.
fn comes_back_whole(table: TableView<'_>) -> bool {
    let lasting: Vec<_> = table.columns().map(|(info, _)| info).filter(|info| !info.is_transient()).collect();
    let lost = table.columns().count() - lasting.len();
    lost == 0 || RestoredComponents::of(&lasting, &[]).is_ok_and(|restored| restored.defaults.len() == lost)
}

pub(super) fn unreadable(fault: Fault) -> Fault {
    Fault::new(format_args!("its `Deserialize` cannot read what its `Serialize` writes: {fault}"))
}
