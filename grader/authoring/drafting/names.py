"""What a parameter's name suggests. It decides only what the examples and the trials leave open."""

WHOLE = "n k num count size window width stride step iter iteration epoch degree year month day index seed digit times"
FRACTION = "lr rate alpha beta gamma lam lambda eps epsilon tol p q prob probability momentum decay fraction ratio"
SCALE = "temperature sigma std scale delta margin threshold"
PROBABILITY = "prob proba probabilities probability p q distribution"
LABEL = "y label target true pred predicted prediction actual classes"
TEXT = "s text string word sentence name line message pattern phrase"
# In plain Python, numbers of any other name are taken for amounts unless something shows that they may be negative.
SIGNED = (
    "[a-jlmo-z] [xy]s num number value val item arr array lst list data seq sequence element vec vector point matrix "
    "mat grid row target temp temperature celsius fahrenheit delta change offset shift lo low lower hi high upper "
    "min max coeff coef coefficient logit true pred predicted prediction actual left right first second reading "
    "series signal sample threshold bias reward angle"
)
AMOUNT = "count price cost distance variance var std frequency freq mass area age pixel duration"
LOW, HIGH = "lo low lower min minimum start", "hi high upper max maximum end stop"
# These are real numbers even if their default is written as a whole one.
REAL_SETTINGS = f"{FRACTION} {SCALE} {LOW} {HIGH} mean mu bias"
