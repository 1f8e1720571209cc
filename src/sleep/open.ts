import type { Settings } from "../config/load.ts";
import type { Store } from "../store/locate.ts";
import type { Proposal } from "./proposal.ts";
import { takeSurvey } from "./survey.ts";

export const openProposals = (store: Store, settings: Settings): Proposal[] => takeSurvey(store, settings).open;
