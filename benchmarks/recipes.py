"""Train each recipe's seeds on all of MNIST, and store the final test accuracies."""

import time

from course_utils import evaluate, load_mnist
from course_utils.study.recipes import RECIPES, Recipe, train_recipe
from course_utils.study.recipes_results import RecipeResult, configuration, store_result

from .report import Wanted, machine, table

SEEDS = {"quick": 5, "mlp": 3, "cnn": 3}


def recipe_row(recipe: Recipe) -> list[str]:
    train, test = load_mnist()
    seeds, accuracies, cpu_seconds = list(range(SEEDS[recipe.name])), [], []
    for seed in seeds:
        start = time.process_time()
        net, history = train_recipe(recipe, train, seed=seed)
        if history.interrupted:
            raise KeyboardInterrupt
        cpu_seconds.append(round(time.process_time() - start, 1))
        accuracies.append(evaluate(net, test).accuracy)
    result = RecipeResult(configuration(recipe), seeds, accuracies, cpu_seconds, machine())
    store_result(result)
    return [recipe.name, ", ".join(f"{a:.2%}" for a in accuracies), f"{result.mean:.3%}"]


def main(wanted: Wanted) -> None:
    rows = (recipe_row(recipe) for name, recipe in RECIPES.items() if wanted(name))
    table("Test accuracy after the last epoch", ["Recipe", "Seeds 0, 1, ...", "Mean"], rows)
