import { recording } from "../support/recordings";
import { expect, test } from "../support/test";

test("Compare says why a run is slower, draws where its time went, and keeps a setting as text", async ({
  api,
  page,
}) => {
  const post = async (name: string, mode: string) =>
    (await api.runs(await recording(name), { model: "explained-page", "profile.mode": mode }))[0].id;
  await page.goto(`/compare?runs=${await post("baseline", "a")},${await post("fewer-slots", "<b>b</b>")}`);
  const card = page.locator("#explanation");
  await expect(card).toContainText("Requests waited longer: the queue held 2.14 on average, against 0.");
  await expect(card).toContainText("mode went from a to <b>b</b>.");
  await expect(card.getByRole("figure")).toContainText(/Queueing\+1.57 s.*Prefill−603 ms.*Decode−1.64 s/);
});
