//! This process's undo and redo stacks.

use store::decisions::DecisionChange;

const MAX_UNDO_STEPS: usize = 100;

pub struct Step {
    pub description: String,
    pub inverse: DecisionChange,
}

#[derive(Clone, Copy)]
pub enum Direction {
    Undo,
    Redo,
}

/// The descriptions of the edits that undo and redo would revert.
pub struct NextSteps {
    pub undo: Option<String>,
    pub redo: Option<String>,
}

#[derive(Default)]
pub struct History {
    undo_stack: Vec<Step>,
    redo_stack: Vec<Step>,
}

impl History {
    pub fn record(&mut self, step: Step) {
        self.redo_stack.clear();
        self.undo_stack.push(step);
        if self.undo_stack.len() > MAX_UNDO_STEPS {
            self.undo_stack.remove(0);
        }
    }

    /// Moves the last step to the other stack if `apply`, which returns a change's inverse, succeeds.
    pub fn revert(
        &mut self,
        direction: Direction,
        apply: impl FnOnce(&DecisionChange) -> store::Result<DecisionChange>,
    ) -> store::Result<Option<String>> {
        let (source, target) = match direction {
            Direction::Undo => (&mut self.undo_stack, &mut self.redo_stack),
            Direction::Redo => (&mut self.redo_stack, &mut self.undo_stack),
        };
        let Some(step) = source.last() else { return Ok(None) };
        target.push(Step { description: step.description.clone(), inverse: apply(&step.inverse)? });
        Ok(source.pop().map(|step| step.description))
    }

    pub fn get_next_steps(&self) -> NextSteps {
        let describe_last = |stack: &[Step]| stack.last().map(|step| step.description.clone());
        NextSteps { undo: describe_last(&self.undo_stack), redo: describe_last(&self.redo_stack) }
    }
}
