"""Train each recipe's seeds on all of MNIST, and store the final test accuracies."""

import time

from course_utils import evaluate, load_mnist
from course_utils.study.recipes import RECIPES, Recipe, train_recipe
from course_utils.study.recipes_results import RecipeResult, configuration, store_result

from .report import Wanted, machine, table

SEEDS = {"quick": 5, "mlp": 3, "cnn": 3}


def recipe_row(recipe: Recipe) -> list[str]:
    train, test = load_mnist()
    seeds, accuracies, seconds = list(range(SEEDS[recipe.name])), [], []
    for seed in seeds:
        start = time.perf_counter()
        net, history = train_recipe(recipe, train, seed=seed)
        if history.interrupted:
            raise KeyboardInterrupt
        seconds.append(round(time.perf_counter() - start, 1))
        accuracies.append(evaluate(net, test).accuracy)
    result = RecipeResult(configuration(recipe), seeds, accuracies, seconds, machine())
    store_result(result)
    scores = ", ".join(f"{accuracy:.2%}" for accuracy in accuracies)
    return [recipe.name, scores, f"{result.mean:.3%}", ", ".join(map(str, seconds))]


def main(wanted: Wanted) -> None:
    rows = (recipe_row(recipe) for name, recipe in RECIPES.items() if wanted(name))
    columns = ["Recipe", "Seeds 0, 1, ...", "Mean", "Seconds"]
    table("Test accuracy after the last epoch", columns, rows)
