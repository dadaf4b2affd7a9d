// Reversi for boardgame.io. A board is a list in reading order: 0 for empty, else 1 or 2.

import { INVALID_MOVE } from "boardgame.io/dist/cjs/core.js";

const SQUARES = [...Array(64).keys()];
const STEPS = [-1, 0, 1];
const DIRECTIONS = STEPS.flatMap((down) => STEPS.map((right) => [down, right])).filter(
  ([down, right]) => down || right,
);

function ray(square, [down, right]) {
  const squares = [];
  let [row, column] = [(square >> 3) + down, (square & 7) + right];
  for (; row >= 0 && row < 8 && column >= 0 && column < 8; row += down, column += right) {
    squares.push(row * 8 + column);
  }
  return squares;
}

const RAYS = SQUARES.map((square) => DIRECTIONS.map((way) => ray(square, way)));

function trapped(board, line, colour) {
  let count = 0;
  while (count < line.length && board[line[count]] === 3 - colour) count++;
  return count < line.length && board[line[count]] === colour ? count : 0;
}

const isLegal = (board, square, colour) =>
  board[square] === 0 && RAYS[square].some((line) => trapped(board, line, colour));
const canMove = (board, colour) => SQUARES.some((square) => isLegal(board, square, colour));
const colourOf = (playerID) => Number(playerID) + 1;

export const legalSquares = (G, ctx) =>
  SQUARES.filter((square) => isLegal(G.board, square, colourOf(ctx.currentPlayer)));

export function randomSquare({ G, ctx }) {
  const legal = legalSquares(G, ctx);
  return legal[Math.floor(Math.random() * legal.length)];
}

export const Reversi = {
  name: "reversi",
  minPlayers: 2,
  maxPlayers: 2,

  setup: () => ({ board: Object.assign(Array(64).fill(0), { 27: 2, 28: 1, 35: 1, 36: 2 }) }),

  moves: {
    play({ G, playerID, events }, square) {
      // One copy, because each read of G goes through immer's proxy.
      const board = [...G.board];
      const colour = colourOf(playerID);
      if (!isLegal(board, square, colour)) return INVALID_MOVE;
      for (const line of RAYS[square]) {
        for (const disc of line.slice(0, trapped(board, line, colour))) board[disc] = colour;
      }
      board[square] = colour;
      G.board = board;
      if (canMove(board, 3 - colour)) events.endTurn();
      else if (!canMove(board, colour)) {
        const [black, white] = [1, 2].map((each) => board.filter((disc) => disc === each).length);
        events.endGame(black === white ? { draw: true } : { winner: black > white ? "0" : "1" });
      }
    },
  },
};
