#!/usr/bin/env bash
# The training files of the shipped `vgvae` and `rewriter`: prepare_shipped_data.sh DATA OUTPUT [JOBS]
# docs/training.md says what DATA holds. A noisier set must share more of its content to be kept.
set -euo pipefail
data=$1 output=$2 pairs=$1/paraphrase/train

xargs -L 1 -P "${3:-1}" python3 "$(dirname "$0")/prepare_data.py" --output-dir "$output" \
    --case-from "$data/corpus/news_train.txt" --case-from "$data/treebank/masc.trees" \
    --case-from "$data/treebank/gum_by.trees" <<FILES
"$data/corpus/news_train.txt" --rows 60000 --rule-rows 90000
"$data/corpus/yelp_train.txt" --rows 15000 --rule-rows 15000
"$pairs/quora.tsv" --overlap 0.4 --rule-rows 3000
"$pairs/wmt.tsv" --overlap 0.45 --rule-rows 25000
"$pairs/paranmt.tsv" --overlap 0.2 --rule-rows 15000
"$pairs/paranmt_extra.tsv" --overlap 0.4 --rule-rows 8000
"$pairs/parabank.tsv" --overlap 0.4 --rule-rows 10000
"$pairs/tatoeba.tsv" --overlap 0.3 --rule-rows 20000
"$pairs/asset.tsv" --overlap 0.7 --rule-rows 5000
"$pairs/parasci.tsv" --overlap 0.65 --rule-rows 2000
"$pairs/opusparcus.tsv" --overlap 0.3
"$pairs/mrpc.tsv" --overlap 0.6 --rule-rows 2000
FILES
