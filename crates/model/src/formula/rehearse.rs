//! Reading `previous(...)` before the request. A branch is left out only when it is certain by
//! then that it will not be taken.

use std::sync::Arc;

use super::{
    evaluate::Evaluator,
    syntax::{Expression, Kind},
};

impl<'a> Evaluator<'a> {
    /// Errors are dropped here: those that matter come again in the real evaluation.
    pub fn rehearse(&mut self, expression: &'a Expression) {
        match &expression.kind {
            Kind::Previous(_) => drop(self.value(expression)),
            Kind::If(parts) => match self.foresee(&parts[0]) {
                Some(is_true) => self.rehearse(&parts[if is_true { 1 } else { 2 }]),
                None => parts[1..].iter().for_each(|branch| self.rehearse(branch)),
            },
            Kind::Chain { decided_by, terms } => {
                terms.iter().find(|term| self.foresee(term) == Some(*decided_by));
            }
            Kind::Quantify { parts, .. } => {
                self.rehearse(&parts[0]);
                let items = match self.value(&parts[0]).ok().as_ref().and_then(|it| it.as_array()) {
                    Some(items) => items.iter().map(|item| Some(Arc::new(item.clone()))).collect(),
                    None => vec![None],
                };
                let rehearse_item = |item| self.visit(item, |this| this.rehearse(&parts[1]));
                drop(items.into_iter().try_for_each(rehearse_item));
            }
            _ => expression.children().into_iter().for_each(|child| self.rehearse(child)),
        }
        self.operands.clear();
    }

    fn foresee(&mut self, condition: &'a Expression) -> Option<bool> {
        self.rehearse(condition);
        self.truth(condition).ok()
    }
}
