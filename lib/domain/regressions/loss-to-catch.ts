export const [LOSS_TO_CATCH, MOST_REPEATS] = [0.03, 100];
