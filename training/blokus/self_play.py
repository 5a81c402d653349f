"""Teaches the computer player's net by its own games: python -m training.blokus.self_play duo

Each round plays games by the net's first glance, with some stray moves, and fits the net to the
points that followed each position (Sutton's TD(lambda)). A run goes on from its --state file.
"""

import argparse
import json
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

from blocksight.engine.blokus import PIECES, VARIANTS, Variant
from blocksight.engine.blokus.outlook import NETS_FILE, Floats, Net, Outlook, Positions, features

NETS = Path(__file__).parents[2] / "engine" / "blokus" / NETS_FILE
HIDDEN = 64, 32
# The share of a target that comes from how the game went on, and not from the next glance.
TRACE = 0.7
# How often a move is any at all, and by how many points the others are misjudged.
STRAY_SHARE, NOISE_POINTS = 0.06, 0.4
# A player weighs only so many moves, most of them of large pieces.
MOST_MOVES = {"duo": 150, "blokus": 70}
FIRST_MOVES = 30
ROUND_POSITIONS, KEPT_POSITIONS, BATCH, EPOCHS = 20_000, 200_000, 256, 2
POINTS_UNIT = 10


def opening(outlook: Outlook, rng: np.random.Generator) -> Positions:
    """An empty board. Now and then some of the four colours stay in the box."""
    variant = outlook.variant
    starts, seats = [*variant.conventional_starts.values()], len(variant.colours)
    playing = seats if variant.starts_opposite else int(rng.choice([2, 3, 4], p=[0.1, 0.1, 0.8]))
    if not variant.starts_opposite and rng.random() < 0.3:
        starts = [starts[at] for at in rng.permutation(seats)]
    is_in = [seat < playing for seat in range(seats)]
    return Positions(
        outlook.rows([variant.board * each for each in is_in])[:, None],
        outlook.rows([start * each for start, each in zip(starts, is_in, strict=True)])[:, None],
        np.array([[[each] * len(PIECES)] for each in is_in]),
        np.zeros((seats, 1), np.float32),
    )


def lessons(outlook: Outlook, rng: np.random.Generator) -> Iterator[tuple[Floats, Floats]]:
    """One game: what the net saw after each move, and the points that were to come."""
    position, steps = opening(outlook, rng), list[tuple[Positions, int, Floats, Floats]]()
    able = [seat for seat, hand in enumerate(position.hands) if hand.any()]
    others, most = len(able) - 1, MOST_MOVES[outlook.variant.name]
    while able:
        for seat in tuple(able):
            if not len(moves := outlook.moves(position, seat)):
                able.remove(seat)
                continue
            liking = 1.5 * outlook.sizes[moves] + rng.gumbel(size=len(moves))
            moves = moves[np.argsort(-liking)[: most if len(steps) > others else FIRST_MOVES]]
            after = outlook.after(position, seat, moves)
            finals = outlook.final_points(after, seat)
            leads = finals[:, seat] - (finals.sum(1) - finals[:, seat]) / others
            best = chosen = int(np.argmax(leads + rng.gumbel(0, NOISE_POINTS, len(moves))))
            if rng.random() < STRAY_SHARE:
                chosen = int(rng.integers(len(moves)))
            position = after.taken([chosen])
            steps.append((position, seat, finals[best], finals[chosen]))
    final, targets = position.points[:, 0], list[Floats]()
    for position, _, best_final, chosen_final in reversed(steps):
        targets.insert(0, final - position.points[:, 0])
        final = best_final + TRACE * (final - chosen_final)
    positions = Positions(*map(np.hstack, zip(*(step[0] for step in steps), strict=True)))
    for seat in range(others + 1):
        own = [at for at, step in enumerate(steps) if step[1] == seat]
        to_come = np.roll(np.take(targets, own, 0), -seat, 1)
        yield from zip(features(positions.taken(own), seat), to_come, strict=True)


def as_net(model: torch.nn.Sequential, mean: Floats, spread: Floats) -> Net:
    """With the scaling of its inputs and outputs folded in."""
    net = [(each.weight.detach().numpy().T, each.bias.detach().numpy()) for each in model[::2]]
    net[0] = net[0][0] / spread[:, None], net[0][1] - mean / spread @ net[0][0]
    net[-1] = net[-1][0] * POINTS_UNIT, net[-1][1] * POINTS_UNIT
    return [(np.ascontiguousarray(weights), biases.copy()) for weights, biases in net]


def fit(model: torch.nn.Sequential, seen: Floats, to_come: Floats, rate: float) -> float:
    """Gives the error in points. An error that all the seats share counts for little."""
    inputs, targets = torch.from_numpy(seen), torch.from_numpy(to_come / POINTS_UNIT)
    steps = 200 + EPOCHS * len(inputs) // BATCH
    optimiser = torch.optim.AdamW(model.parameters(), rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, steps, pct_start=0.1)
    losses = []
    for batch in torch.randint(len(inputs), (steps, BATCH)):
        errors = model(inputs[batch]) - targets[batch]
        loss = (errors - 0.6 * errors.mean(1, keepdim=True)).square().mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
    return float(np.mean(losses[-100:]) ** 0.5 * POINTS_UNIT)


def train(variant: Variant, state_file: Path, seconds: float, rate: float) -> None:
    outlook, seats = Outlook(variant, []), len(variant.colours)
    width = features(opening(outlook, np.random.default_rng(0)), 0).shape[1]
    torch.manual_seed(0)
    linear, relu = torch.nn.Linear, torch.nn.ReLU
    model = torch.nn.Sequential(
        linear(width, HIDDEN[0]), relu(), linear(*HIDDEN), relu(), linear(HIDDEN[1], seats)
    )
    rounds, scale = 0, None
    seen, to_come = np.zeros((0, width), np.float32), np.zeros((0, seats), np.float32)
    if state_file.exists():
        model, rounds, scale, seen, to_come = torch.load(state_file, weights_only=False)
    nothing_to_come = [(np.zeros((width, seats), np.float32), np.zeros(seats, np.float32))]
    outlook.net = as_net(model, *scale) if scale else nothing_to_come
    began = time.process_time()
    while time.process_time() - began < seconds:
        rng, new = np.random.default_rng(rounds), list[tuple[Floats, Floats]]()
        torch.manual_seed(rounds)
        rounds += 1
        # The first nets are soon outgrown, and so are their games.
        while len(new) < min(ROUND_POSITIONS, 1000 * (rounds + 2)):
            new += lessons(outlook, rng)
        kept = min(KEPT_POSITIONS, len(new) * (1 + rounds // 4))
        seen = np.vstack([seen, [each[0] for each in new]])[-kept:]
        to_come = np.vstack([to_come, [each[1] for each in new]])[-kept:]
        scale = scale or (seen.mean(0), seen.std(0) + 0.3)
        error = fit(model, (seen - scale[0]) / scale[1], to_come, rate)
        outlook.net = as_net(model, *scale)
        torch.save((model, rounds, scale, seen, to_come), state_file)
        save(outlook.net, variant)
        print(f"round {rounds}: {error:.2f} points, {time.process_time():.0f} s of CPU", flush=True)


def save(net: Net, variant: Variant) -> None:
    nets = json.loads(NETS.read_text())
    nets[variant.name] = [[each.astype(float).round(4).tolist() for each in layer] for layer in net]
    NETS.write_text(json.dumps(nets, separators=(",", ":")) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=VARIANTS)
    parser.add_argument("--state", type=Path, required=True)
    parser.add_argument("--seconds", type=float, default=240, help="of CPU time")
    parser.add_argument("--rate", type=float, default=0.003)
    args = parser.parse_args()
    torch.set_num_threads(1)
    train(VARIANTS[args.game], args.state, args.seconds, args.rate)


if __name__ == "__main__":
    main()
