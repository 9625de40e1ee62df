import { route } from "@/lib/http/route";
import { withdrawWaiver } from "@/lib/services/release/waivers";

export const DELETE = route({ summary: "Withdraw a waiver", role: "review" }, ({ param, user }) =>
  withdrawWaiver(param("id"), user),
);
