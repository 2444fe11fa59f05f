//! Finds the transition for a change. The first time, that checks the rules and makes the target table.

use std::any::TypeId;

use super::store::Storage;
use super::transition::{ComponentChanges, TransitionId, TransitionRequest};
use crate::component::bundle::Bundle;
use crate::component::rules;
use crate::entity::id::Entity;
use crate::entity::location::TableId;
use crate::error::kinds::Error;

impl Storage {
    /// The way to take `Removed` from an entity of `source` and give it `Given`. `entity` is for errors.
    #[inline]
    pub(crate) fn plan<Removed: Bundle, Given: Bundle>(
        &mut self,
        source: Option<TableId>,
        entity: Option<Entity>,
    ) -> Result<TransitionId, Error> {
        match self.transitions.find(TypeId::of::<(Removed, Given)>(), source) {
            Some(known) => Ok(known),
            None => self.plan_new_bundles(TransitionRequest::of::<Removed, Given>, source, entity),
        }
    }

    /// Takes a function, so that none of this is compiled again for each pair of bundles.
    #[cold]
    fn plan_new_bundles(
        &mut self,
        request: fn(Option<TableId>) -> TransitionRequest,
        source: Option<TableId>,
        entity: Option<Entity>,
    ) -> Result<TransitionId, Error> {
        self.plan_new(&request(source), entity)
    }

    /// [`plan`](Self::plan) for components that are known only at run time.
    pub(crate) fn plan_listed(
        &mut self,
        request: &TransitionRequest,
        entity: Option<Entity>,
    ) -> Result<TransitionId, Error> {
        match self.transitions.find_listed(request) {
            Some(known) => Ok(known),
            None => self.plan_new(request, entity),
        }
    }

    fn plan_new(&mut self, request: &TransitionRequest, entity: Option<Entity>) -> Result<TransitionId, Error> {
        let before: Vec<_> = request.source().iter().flat_map(|&table| self.table(table).components()).collect();
        let accepted = rules::check(&before, request.removed(), request.given(), entity)?;
        let target = self.table_for(&accepted.components);
        let after: Vec<_> = self.table(target).components().collect();
        Ok(self.transitions.add(request, &before, target, &after, &accepted.defaults))
    }

    #[inline(always)]
    pub(crate) fn target_of(&self, id: TransitionId) -> TableId {
        self.transitions.get(id).target
    }

    #[inline(always)]
    pub(crate) fn changes_of(&self, id: TransitionId) -> &ComponentChanges {
        &self.transitions.get(id).changes
    }
}
